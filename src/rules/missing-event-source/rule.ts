import type { Rule } from '../engine/rule';
import { live } from './live';
import { log } from './log';
import { source } from './source';
import { signatures } from './signatures';

export const missingEventSource: Rule<'missing-event-source'> = {
  id: 'missing-event-source',
  title: 'An event source is missing',
  stage: 'call',
  signatures,
  live,
  log,
  source,
  languages: ['Java'],
};
