import { simpleName } from '../../logs/stack';
import type { LogRuleFactory } from '../engine/log/rule';
import { statedRule } from '../engine/log/stated';
import { SEVERAL_OBJECTS, SEVERAL_SOURCES } from './signatures';

export const log: LogRuleFactory = statedRule(
  'ambiguous-secondary',
  {
    pattern: SEVERAL_SOURCES.pattern,
    message: (type, names) =>
      `Several event sources hold ${simpleName(type)}${names && ` (${names})`}, and a lookup names none of them, so it throws each time. Pass the source's name, or in JOSDK 4 give the dependent a discriminator.`,
  },
  {
    pattern: SEVERAL_OBJECTS.pattern,
    message: () =>
      'A lookup for one secondary found several, so it throws each time. The likely causes are two dependents of one kind, or a mapper that also matches objects of another owner. Use getSecondaryResources and choose by name, or narrow the mapper. Attach to the operator to see which objects it found.',
  },
);
