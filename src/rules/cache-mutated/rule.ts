import type { Rule } from '../engine/rule';
import { KEEPS_CHANGING } from './inspection';
import { live } from './live';

export const cacheMutated: Rule<'cache-mutated'> = {
  id: 'cache-mutated',
  title: 'The operator changes a cached object in place',
  stage: 'cache',
  signatures: [KEEPS_CHANGING],
  live,
};
