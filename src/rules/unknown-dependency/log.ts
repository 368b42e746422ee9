import type { LogRuleFactory } from '../engine/log/rule';
import { statedRule } from '../engine/log/stated';

export const log: LogRuleFactory = statedRule('unknown-dependency', {
  pattern: /NullPointerException/,
  thrownIn: /ManagedWorkflowSupport\.lambda\$createDRInfos/,
  message: () =>
    'A dependsOn names a dependent that the workflow does not have, so the controller cannot start. Correct the name; "cacheglass check" points at it.',
});
