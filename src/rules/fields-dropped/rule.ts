import type { Rule } from '../engine/rule';
import { live } from './live';

export const fieldsDropped: Rule<'fields-dropped'> = {
  id: 'fields-dropped',
  title: 'The server discards part of a write',
  stage: 'progress',
  live,
};
