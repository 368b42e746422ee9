import type { Rule } from '../engine/rule';
import { live } from './live';

export const reconcileStuck: Rule<'reconcile-stuck'> = {
  id: 'reconcile-stuck',
  title: 'A reconcile does not end',
  stage: 'progress',
  causes: ['reconcile-loop', 'desired-never-matches', 'field-fight'],
  live,
};
