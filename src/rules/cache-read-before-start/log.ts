import type { LogRuleFactory } from '../engine/log/rule';
import { statedRule } from '../engine/log/stated';

export const log: LogRuleFactory = statedRule('cache-read-before-start', {
  pattern: /the cache is not started, can not read objects/,
  message: () =>
    "The manager's client was read before the manager started, and that read always fails. Use mgr.GetAPIReader() during set-up, or move the read into a Runnable.",
});
