import type { Rule } from '../engine/rule';
import { live } from './live';

export const fieldFight: Rule<'field-fight'> = {
  id: 'field-fight',
  title: 'Two writers keep reverting a field',
  stage: 'progress',
  live,
};
