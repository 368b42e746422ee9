import type { Rule } from '../engine/rule';
import { live } from './live';
import { log } from './log';

export const mapperThrew: Rule<'mapper-threw'> = {
  id: 'mapper-threw',
  title: 'A mapper, filter or handler throws',
  stage: 'mapping',
  causes: ['callback-type-mismatch'],
  live,
  log,
};
