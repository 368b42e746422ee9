import type { Rule } from '../engine/rule';
import { build } from './build';
import { log } from './log';

export const mixedClientVersions: Rule<'mixed-client-versions'> = {
  id: 'mixed-client-versions',
  title: 'Client modules have different versions',
  stage: 'setup',
  build,
  log,
};
