import type { Rule } from '../engine/rule';
import { live } from './live';
import { source } from './source';

export const oversizedCache: Rule<'oversized-cache'> = {
  id: 'oversized-cache',
  title: 'A large cache is little used',
  stage: 'cost',
  live,
  source,
  languages: ['Go'],
};
