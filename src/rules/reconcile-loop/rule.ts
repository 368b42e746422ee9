import type { Rule } from '../engine/rule';
import { live } from './live';

export const reconcileLoop: Rule<'reconcile-loop'> = {
  id: 'reconcile-loop',
  title: 'Reconciles keep triggering themselves',
  stage: 'progress',
  live,
};
