import type { Rule } from '../engine/rule';
import { live } from './live';
import { log } from './log';
import { source } from './source';

export const mapperScopeMismatch: Rule<'mapper-scope-mismatch'> = {
  id: 'mapper-scope-mismatch',
  title: "A mapper ignores the primary's scope",
  stage: 'mapping',
  live,
  log,
  source,
  languages: ['Java', 'Go'],
};
