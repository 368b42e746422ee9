import type { Rule } from '../engine/rule';
import { log } from './log';
import { source } from './source';

export const invalidSelector: Rule<'invalid-selector'> = {
  id: 'invalid-selector',
  title: 'A selector is malformed',
  stage: 'watch',
  log,
  source,
  languages: ['Java', 'Go'],
  liveThrough: 'informer-stopped',
};
