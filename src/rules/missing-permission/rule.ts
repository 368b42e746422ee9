import type { Rule } from '../engine/rule';
import { live } from './live';
import { log } from './log';
import { signatures } from './signatures';

export const missingPermission: Rule<'missing-permission'> = {
  id: 'missing-permission',
  title: 'The operator may not make a request',
  stage: 'call',
  signatures,
  live,
  log,
};
