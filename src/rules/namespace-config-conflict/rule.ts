import type { Rule } from '../engine/rule';
import { log } from './log';
import { source } from './source';

export const namespaceConfigConflict: Rule<'namespace-config-conflict'> = {
  id: 'namespace-config-conflict',
  title: 'Namespace settings contradict each other',
  stage: 'setup',
  log,
  source,
  languages: ['Java'],
};
