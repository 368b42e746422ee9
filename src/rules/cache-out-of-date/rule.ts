import type { Rule } from '../engine/rule';
import { live } from './live';

export const cacheOutOfDate: Rule<'cache-out-of-date'> = {
  id: 'cache-out-of-date',
  title: 'A cache differs from the cluster',
  stage: 'cache',
  causes: ['watch'],
  live,
};
