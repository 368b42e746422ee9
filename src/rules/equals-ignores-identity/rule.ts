import type { Rule } from '../engine/rule';
import { live } from './live';
import { log } from './log';
import { source } from './source';

export const equalsIgnoresIdentity: Rule<'equals-ignores-identity'> = {
  id: 'equals-ignores-identity',
  title: 'Different objects are equal',
  stage: 'mapping',
  live,
  log,
  source,
  languages: ['Java'],
};
