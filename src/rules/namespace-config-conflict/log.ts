import type { LogRuleFactory } from '../engine/log/rule';
import { statedRule } from '../engine/log/stated';

export const log: LogRuleFactory = statedRule('namespace-config-conflict', {
  pattern: /Must specify namespaces\. To watch all namespaces/,
  message: () =>
    'A list of namespaces is empty, or mixes names with WATCH_ALL_NAMESPACES or WATCH_CURRENT_NAMESPACE, so the controller cannot start. Give either names or one of those constants.',
});
