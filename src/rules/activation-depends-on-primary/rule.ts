import type { Rule } from '../engine/rule';
import { source } from './source';

export const activationDependsOnPrimary: Rule<'activation-depends-on-primary'> = {
  id: 'activation-depends-on-primary',
  title: 'An activation condition depends on the primary',
  stage: 'setup',
  source,
  languages: ['Java'],
};
