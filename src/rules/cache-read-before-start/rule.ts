import type { Rule } from '../engine/rule';
import { log } from './log';
import { source } from './source';

export const cacheReadBeforeStart: Rule<'cache-read-before-start'> = {
  id: 'cache-read-before-start',
  title: 'A cache is read before it starts',
  stage: 'setup',
  log,
  source,
  languages: ['Go'],
};
