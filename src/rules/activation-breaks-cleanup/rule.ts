import type { Rule } from '../engine/rule';
import { live } from './live';
import { log } from './log';
import { source } from './source';

export const activationBreaksCleanup: Rule<'activation-breaks-cleanup'> = {
  id: 'activation-breaks-cleanup',
  title: 'An activation condition breaks cleanup',
  stage: 'call',
  live,
  log,
  source,
  languages: ['Java'],
};
