import type { Rule } from '../engine/rule';
import { live } from './live';

export const desiredNeverMatches: Rule<'desired-never-matches'> = {
  id: 'desired-never-matches',
  title: 'A desired object never matches the stored one',
  stage: 'progress',
  live,
};
