import type { Rule } from '../engine/rule';
import { source } from './source';

export const selectorMatchesEverything: Rule<'selector-matches-everything'> = {
  id: 'selector-matches-everything',
  title: 'A selector selects more than it seems to',
  stage: 'cost',
  source,
  languages: ['Go'],
};
