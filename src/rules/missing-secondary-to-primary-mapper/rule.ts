import type { Rule } from '../engine/rule';
import { log } from './log';
import { source } from './source';

export const missingSecondaryToPrimaryMapper: Rule<'missing-secondary-to-primary-mapper'> = {
  id: 'missing-secondary-to-primary-mapper',
  title: 'Events need a secondary-to-primary mapper',
  stage: 'setup',
  log,
  source,
  languages: ['Java'],
};
