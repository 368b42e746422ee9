import type { LogRuleFactory } from '../engine/log/rule';
import { statedRule } from '../engine/log/stated';
import { NON_EXACT, UNKNOWN_FIELD_SELECTOR, UNSUPPORTED_FIELD } from './signatures';

export const log: LogRuleFactory = statedRule(
  'unsupported-field-selector',
  {
    pattern: UNSUPPORTED_FIELD.pattern,
    message: (field) =>
      `The API server cannot select this kind by ${field}, so the request fails each time. Use a label or a cache index, or list the field under the CRD's selectableFields.`,
  },
  {
    pattern: UNKNOWN_FIELD_SELECTOR.pattern,
    message: () =>
      'The API server selects this kind by metadata.name and metadata.namespace only, so the request fails each time. Use a label or a cache index.',
  },
  {
    pattern: NON_EXACT.pattern,
    message: () =>
      "A cached List has a field selector that is empty or uses !=, which controller-runtime's cache refuses each time. Select with = on an indexed field, and filter the rest in code.",
  },
);
