import type { Rule } from '../engine/rule';
import { live } from './live';
import { log } from './log';
import { source } from './source';

export const illegalOwnerReference: Rule<'illegal-owner-reference'> = {
  id: 'illegal-owner-reference',
  title: 'An owner reference is not allowed',
  stage: 'call',
  live,
  log,
  source,
  languages: ['Java', 'Go'],
};
