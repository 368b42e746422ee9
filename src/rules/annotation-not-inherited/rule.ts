import type { Rule } from '../engine/rule';
import { source } from './source';

export const annotationNotInherited: Rule<'annotation-not-inherited'> = {
  id: 'annotation-not-inherited',
  title: "A superclass's annotation is ignored",
  stage: 'setup',
  source,
  languages: ['Java'],
};
