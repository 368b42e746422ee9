import type { Rule } from '../engine/rule';
import { live } from './live';
import { log } from './log';
import { source } from './source';

export const informerStopped: Rule<'informer-stopped'> = {
  id: 'informer-stopped',
  title: 'An informer stopped or never synced',
  stage: 'watch',
  causes: ['missing-watch-permission'],
  live,
  log,
  source,
  languages: ['Go'],
};
