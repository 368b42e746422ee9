import type { Rule } from '../engine/rule';
import { source } from './source';

export const createdKindNotWatched: Rule<'created-kind-not-watched'> = {
  id: 'created-kind-not-watched',
  title: 'An owned kind is not watched',
  stage: 'mapping',
  source,
  languages: ['Java', 'Go'],
};
