import type { Rule } from '../engine/rule';
import { log } from './log';
import { source } from './source';

export const unknownDependency: Rule<'unknown-dependency'> = {
  id: 'unknown-dependency',
  title: 'A dependency names no dependent',
  stage: 'setup',
  log,
  source,
  languages: ['Java'],
};
