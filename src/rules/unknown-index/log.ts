import type { LogRuleFactory } from '../engine/log/rule';
import { statedRule } from '../engine/log/stated';

export const log: LogRuleFactory = statedRule(
  'unknown-index',
  {
    pattern:
      /IllegalArgumentException: (?:index (.{1,200}?) doesn't exist!|Indexer not found for(?: name)?:? (\S+))/,
    message: (name, other) =>
      `The index "${name || other}" was never added to the event source that is asked for it, so the lookup throws each time. Correct the name, or call addIndexer before the source starts.`,
  },
  {
    pattern: /ndex with name field:(\S+) does not exist/,
    message: (field) =>
      `A cached List selects on the field ${field}, which has no index, so it fails each time. Register it for that kind with mgr.GetFieldIndexer().IndexField before the manager starts.`,
  },
);
