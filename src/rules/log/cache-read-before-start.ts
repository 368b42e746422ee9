import type { LogRuleFactory } from './rule';
import { statedRule } from './stated';

export const cacheReadBeforeStart: LogRuleFactory = statedRule('cache-read-before-start', {
  pattern: /the cache is not started, can not read objects/,
  message: () =>
    "The manager's client was read before the manager started, and that read always fails. Use mgr.GetAPIReader() during set-up, or move the read into a Runnable.",
});
