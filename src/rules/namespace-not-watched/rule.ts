import type { Rule } from '../engine/rule';
import { live } from './live';
import { log } from './log';
import { source } from './source';

export const namespaceNotWatched: Rule<'namespace-not-watched'> = {
  id: 'namespace-not-watched',
  title: 'An object is outside the watched namespaces',
  stage: 'cache',
  live,
  log,
  source,
  languages: ['Java', 'Go'],
};
