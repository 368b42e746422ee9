import type { Rule } from '../engine/rule';
import { log } from './log';
import { source } from './source';

export const workflowCycle: Rule<'workflow-cycle'> = {
  id: 'workflow-cycle',
  title: 'A workflow has a cycle',
  stage: 'setup',
  log,
  source,
  languages: ['Java'],
};
