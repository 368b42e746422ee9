import type { LogRuleFactory } from '../engine/log/rule';
import { statedRule } from '../engine/log/stated';

export const log: LogRuleFactory = statedRule('workflow-cycle', {
  pattern: /Cycle\(s\) between dependent resources|No top-level dependent resources found/,
  message: () =>
    'The dependents of a workflow depend on each other in a circle, so the controller cannot start. Remove one dependsOn; "cacheglass check" names the circle.',
});
