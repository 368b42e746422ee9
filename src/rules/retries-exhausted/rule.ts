import type { Rule } from '../engine/rule';
import { live } from './live';
import { log } from './log';

export const retriesExhausted: Rule<'retries-exhausted'> = {
  id: 'retries-exhausted',
  title: 'A primary has no retry left',
  stage: 'progress',
  causes: ['watch', 'cache', 'mapping', 'call', 'reconcile-failing'],
  live,
  log,
};
