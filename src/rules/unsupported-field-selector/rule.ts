import type { Rule } from '../engine/rule';
import { live } from './live';
import { log } from './log';
import { source } from './source';

export const unsupportedFieldSelector: Rule<'unsupported-field-selector'> = {
  id: 'unsupported-field-selector',
  title: 'A field selector is not supported',
  stage: 'call',
  live,
  log,
  source,
  languages: ['Go'],
};
