import type { LogRuleFactory } from '../engine/log/rule';
import { statedRule } from '../engine/log/stated';

export const log: LogRuleFactory = statedRule('workflow-invocation-mismatch', {
  pattern: /Workflow explicit invocation is not set/,
  message: () =>
    'The reconciler invokes its managed workflow, which is not set up for that, so each reconcile throws. Set explicitInvocation = true in @Workflow, or remove the call.',
});
