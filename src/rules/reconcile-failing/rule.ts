import type { Rule } from '../engine/rule';
import { live } from './live';
import { log } from './log';
import { source } from './source';

export const reconcileFailing: Rule<'reconcile-failing'> = {
  id: 'reconcile-failing',
  title: 'Reconciles keep failing',
  stage: 'progress',
  causes: ['watch', 'cache', 'mapping', 'call'],
  live,
  log,
  source,
  languages: ['Java'],
};
