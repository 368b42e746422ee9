import { simpleName } from '../../logs/stack';
import type { LogRuleFactory } from '../engine/log/rule';
import { statedRule } from '../engine/log/stated';

export const log: LogRuleFactory = statedRule(
  'missing-secondary-to-primary-mapper',
  {
    pattern:
      /Provide a SecondaryToPrimaryMapper to associate this resource with the primary resource\. DependentResource: ([\w$.]+)/,
    message: (dependent) =>
      `${simpleName(dependent)} neither creates nor owns its object, so JOSDK cannot tell which primary an event is for, and the controller cannot start. Make it implement SecondaryToPrimaryMapper.`,
  },
  {
    pattern: /NoSuchElementException/,
    thrownIn: /KubernetesDependentResource\.createEventSource\(/,
    message: () =>
      'A Kubernetes dependent neither creates nor owns its object, so JOSDK cannot tell which primary an event is for, and the controller cannot start. Make it implement SecondaryToPrimaryMapper; "cacheglass check" names it.',
  },
);
