import type { Rule } from '../engine/rule';
import { source } from './source';

export const apiCallInMapper: Rule<'api-call-in-mapper'> = {
  id: 'api-call-in-mapper',
  title: 'A mapper calls the API server',
  stage: 'cost',
  source,
  languages: ['Java'],
};
