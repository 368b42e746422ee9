import type { Rule } from '../engine/rule';
import { live } from './live';
import { log } from './log';
import { source } from './source';

export const watchStuckAhead: Rule<'watch-stuck-ahead'> = {
  id: 'watch-stuck-ahead',
  title: 'A watch waits for a version that the server lacks',
  stage: 'watch',
  live,
  log,
  source,
  languages: ['Go'],
};
