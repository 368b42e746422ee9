import type { Rule } from '../engine/rule';
import { live } from './live';
import { log } from './log';
import { ofIgnoredErrors } from './ignored-errors';
import { source } from './source';
import { signatures } from './signatures';

export const unknownIndex: Rule<'unknown-index'> = {
  id: 'unknown-index',
  title: 'An index was never added',
  stage: 'call',
  signatures,
  live,
  log,
  source: (wiring) => [...source(wiring), ...ofIgnoredErrors(wiring)],
  languages: ['Java', 'Go'],
};
