import type { Rule } from '../engine/rule';
import { live } from './live';
import { source } from './source';

export const mapperKeyNotSet: Rule<'mapper-key-not-set'> = {
  id: 'mapper-key-not-set',
  title: 'An object lacks what its mapper reads',
  stage: 'mapping',
  causes: ['mapper-scope-mismatch', 'mapper-wrong-primary'],
  live,
  source,
  languages: ['Java', 'Go'],
};
