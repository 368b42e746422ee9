import type { LogRuleFactory } from '../engine/log/rule';
import { statedRule } from '../engine/log/stated';

export const log: LogRuleFactory = statedRule('callback-type-mismatch', {
  pattern: /interface conversion: client\.Object is (\*[\w.]+), not (\*[\w.]+)/,
  message: (actual, expected) =>
    `A mapper, predicate or index function expects ${expected} but was given ${actual}, and panicked. Attach it only to watches of ${expected}, or check the type with the two-value form.`,
});
