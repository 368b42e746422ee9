import type { LogRuleFactory } from '../engine/log/rule';
import { statedRule } from '../engine/log/stated';
import { UNKNOWN_NAMESPACE } from './signatures';

export const log: LogRuleFactory = statedRule(
  'namespace-not-watched',
  {
    pattern: UNKNOWN_NAMESPACE.pattern,
    message: (namespace) =>
      `A cached read asks for ${namespace ? `namespace ${namespace}` : 'an object without a namespace'}, which the manager's cache does not watch, so it fails each time. Add the namespace to the cache options, or read through mgr.GetAPIReader().`,
  },
  {
    pattern: /Skipping caching of resource: .{1,400} since namespace is not being watched: (\S+)/,
    severity: 'warning',
    message: (namespace) =>
      `The operator wrote an object in namespace ${namespace}, which its informer does not watch, so lookups will never find it. Add that namespace to the informer, or write the object to a watched one.`,
  },
);
