import type { Rule } from '../engine/rule';
import { live } from './live';
import { log } from './log';
import { source } from './source';

export const missingWatchPermission: Rule<'missing-watch-permission'> = {
  id: 'missing-watch-permission',
  title: 'The operator may not list or watch a kind',
  stage: 'watch',
  live,
  log,
  source,
  languages: ['Java', 'Go'],
};
