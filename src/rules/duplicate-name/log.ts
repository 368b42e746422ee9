import type { LogRuleFactory } from '../engine/log/rule';
import { statedRule } from '../engine/log/stated';

export const log: LogRuleFactory = statedRule(
  'duplicate-name',
  {
    pattern:
      /Duplicated dependent resource name\(s\): (.{1,200})|A DependentResource named '([^']+)' already exists/,
    message: (names, name) =>
      `Two dependents share a name (${(names || name).trim()}), so the controller cannot start. Give each its own name.`,
  },
  {
    pattern: /is already registered (?:with name: (\S+)|for the (.{1,200}) class\/name combination)/,
    message: (name, typed) =>
      `Two event sources share a name (${name || typed}), so the controller cannot start. Give each its own name.`,
  },
  {
    pattern: /ndexer conflict: (?:map\[field:(\S+?):\{\}|\[?([\w./-]+))/,
    message: (field, name) =>
      `The index ${field || name} is added twice to one informer, and the second call fails. Add it once.`,
  },
);
