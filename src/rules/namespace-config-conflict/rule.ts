import type { Rule } from '../engine/rule';
import { log } from './log';
import { ofCacheOptions } from './cache-options';
import { source } from './source';

export const namespaceConfigConflict: Rule<'namespace-config-conflict'> = {
  id: 'namespace-config-conflict',
  title: 'Namespace settings contradict each other',
  stage: 'setup',
  log,
  source: (wiring) => [...source(wiring), ...ofCacheOptions(wiring)],
  languages: ['Java', 'Go'],
};
