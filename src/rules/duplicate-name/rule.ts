import type { Rule } from '../engine/rule';
import { log } from './log';
import { source } from './source';

export const duplicateName: Rule<'duplicate-name'> = {
  id: 'duplicate-name',
  title: 'A name is registered twice',
  stage: 'setup',
  log,
  source,
  languages: ['Java', 'Go'],
};
