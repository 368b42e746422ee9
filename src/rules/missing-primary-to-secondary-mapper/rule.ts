import type { Rule } from '../engine/rule';
import { live } from './live';
import { source } from './source';

export const missingPrimaryToSecondaryMapper: Rule<'missing-primary-to-secondary-mapper'> = {
  id: 'missing-primary-to-secondary-mapper',
  title: 'A lookup needs a primary-to-secondary mapper',
  stage: 'mapping',
  live,
  source,
  languages: ['Java'],
};
