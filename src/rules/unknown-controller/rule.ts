import type { Rule } from '../engine/rule';
import { source } from './source';

export const unknownController: Rule<'unknown-controller'> = {
  id: 'unknown-controller',
  title: 'A property is for a controller that does not exist',
  stage: 'setup',
  source,
  languages: ['Java'],
};
