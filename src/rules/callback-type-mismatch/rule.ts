import type { Rule } from '../engine/rule';
import { log } from './log';
import { source } from './source';

export const callbackTypeMismatch: Rule<'callback-type-mismatch'> = {
  id: 'callback-type-mismatch',
  title: 'A callback expects a type that it never gets',
  stage: 'mapping',
  log,
  source,
  languages: ['Go'],
};
