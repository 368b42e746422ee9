import { isInGoCallback } from '../../logs/stack';
import type { LogRuleFactory } from '../engine/log/rule';
import { statedRule } from '../engine/log/stated';

const mismatch = (actual: string, expected: string): string =>
  `A mapper, predicate or index function expects ${expected} but was given ${actual}, and panicked. Attach it only to watches of ${expected}, or check the type with the two-value form.`;

export const log: LogRuleFactory = statedRule(
  'callback-type-mismatch',
  {
    pattern:
      /interface conversion: (?:interface \{\} is )?cache\.DeletedFinalStateUnknown,? (?:is )?not (\*?[\w.]*\w)/,
    message: (expected) =>
      `A delete handler expects ${expected} but was given a tombstone, and panicked. An informer that missed a deletion gives a cache.DeletedFinalStateUnknown: take the object from its Obj.`,
  },
  { pattern: /interface conversion: client\.Object is (\*[\w.]+), not (\*[\w.]*\w)/, message: mismatch },
  {
    pattern:
      /interface conversion: (?:(?:runtime|v1)\.Object|interface \{\}) is (\*[\w.]+), not (\*[\w.]*\w)/,
    when: isInGoCallback,
    message: mismatch,
  },
);
