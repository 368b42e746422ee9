import type { Rule } from '../engine/rule';
import { live } from './live';
import { log } from './log';

export const watchStuckExpired: Rule<'watch-stuck-expired'> = {
  id: 'watch-stuck-expired',
  title: 'A watch loops on an expired version',
  stage: 'watch',
  causes: ['unmerged-service-files'],
  live,
  log,
};
