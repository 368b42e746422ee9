import type { Rule } from '../engine/rule';
import { live } from './live';
import { log } from './log';
import { source } from './source';
import { signatures } from './signatures';

export const ambiguousSecondary: Rule<'ambiguous-secondary'> = {
  id: 'ambiguous-secondary',
  title: 'A lookup matches several sources or objects',
  stage: 'call',
  causes: ['mapper-wrong-primary'],
  signatures,
  live,
  log,
  source,
  languages: ['Java'],
};
