import { patternOf } from '../../model/signature';
import type { LogRuleFactory } from '../engine/log/rule';
import { statedRule } from '../engine/log/stated';
import { NO_GO_INDEX, NO_INDEXER, NO_JAVA_INDEX } from './signatures';

export const log: LogRuleFactory = statedRule(
  'unknown-index',
  {
    pattern: patternOf([NO_JAVA_INDEX, NO_INDEXER]),
    message: (name, other) =>
      `The index "${name || other}" was never added to the event source that is asked for it, so the lookup throws each time. Correct the name, or call addIndexer before the source starts.`,
  },
  {
    pattern: NO_GO_INDEX.pattern,
    message: (field) =>
      `A cached List selects on the field ${field}, which has no index, so it fails each time. Register it for that kind with mgr.GetFieldIndexer().IndexField before the manager starts.`,
  },
);
