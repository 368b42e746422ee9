import type { Rule } from '../engine/rule';
import { live } from './live';
import { log } from './log';
import { source } from './source';

export const missingEventSource: Rule<'missing-event-source'> = {
  id: 'missing-event-source',
  title: 'An event source is missing',
  stage: 'call',
  live,
  log,
  source,
  languages: ['Java'],
};
