import type { Rule } from '../engine/rule';
import { live } from './live';
import { log } from './log';
import { signatures } from './signatures';
import { source } from './source';

export const missingPermission: Rule<'missing-permission'> = {
  id: 'missing-permission',
  title: 'The operator may not make a request',
  stage: 'call',
  signatures,
  live,
  log,
  source,
  languages: ['Java', 'Go'],
};
