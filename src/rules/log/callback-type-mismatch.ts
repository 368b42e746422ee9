import type { LogRuleFactory } from './rule';
import { statedRule } from './stated';

export const callbackTypeMismatch: LogRuleFactory = statedRule('callback-type-mismatch', {
  pattern: /interface conversion: client\.Object is (\*[\w.]+), not (\*[\w.]+)/,
  message: (actual, expected) =>
    `A mapper, predicate or index function expects ${expected} but was given ${actual}, and panicked. Attach it only to watches of ${expected}, or check the type with the two-value form.`,
});
