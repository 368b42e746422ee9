import type { Rule } from '../engine/rule';
import { live } from './live';

export const staleWrite: Rule<'stale-write'> = {
  id: 'stale-write',
  title: 'Updates keep sending an outdated version',
  stage: 'call',
  causes: ['watch', 'cache'],
  live,
};
