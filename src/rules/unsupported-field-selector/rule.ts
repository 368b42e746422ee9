import type { Rule } from '../engine/rule';
import { live } from './live';
import { log } from './log';
import { source } from './source';
import { signatures } from './signatures';

export const unsupportedFieldSelector: Rule<'unsupported-field-selector'> = {
  id: 'unsupported-field-selector',
  title: 'A field selector is not supported',
  stage: 'call',
  signatures,
  live,
  log,
  source,
  languages: ['Go'],
};
