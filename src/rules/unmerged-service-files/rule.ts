import type { Rule } from '../engine/rule';
import { build } from './build';
import { live } from './live';

export const unmergedServiceFiles: Rule<'unmerged-service-files'> = {
  id: 'unmerged-service-files',
  title: 'A fat jar loses service files',
  stage: 'setup',
  build,
  live,
};
