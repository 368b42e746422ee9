import type { Rule } from '../engine/rule';
import { live } from './live';
import { log } from './log';

export const createConflict: Rule<'create-conflict'> = {
  id: 'create-conflict',
  title: 'The operator creates an object that exists',
  stage: 'call',
  causes: ['watch', 'cache', 'mapping'],
  live,
  log,
};
