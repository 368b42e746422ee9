import type { Rule } from '../engine/rule';
import { live } from './live';
import { ofOwnKeys } from './own-keys';
import { source } from './source';

export const mapperWrongPrimary: Rule<'mapper-wrong-primary'> = {
  id: 'mapper-wrong-primary',
  title: 'A mapper names the wrong primary',
  stage: 'mapping',
  live,
  source: (wiring) => [...source(wiring), ...ofOwnKeys(wiring)],
  languages: ['Java', 'Go'],
};
