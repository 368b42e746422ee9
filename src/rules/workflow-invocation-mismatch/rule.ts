import type { Rule } from '../engine/rule';
import { log } from './log';
import { source } from './source';

export const workflowInvocationMismatch: Rule<'workflow-invocation-mismatch'> = {
  id: 'workflow-invocation-mismatch',
  title: 'A workflow is not invoked as configured',
  stage: 'call',
  log,
  source,
  languages: ['Java'],
};
