import type { LogRuleFactory } from '../engine/log/rule';
import { statedRule } from '../engine/log/stated';

export const log: LogRuleFactory = statedRule(
  'unsupported-field-selector',
  {
    pattern: /field label not supported: ([\w.]*\w)/,
    message: (field) =>
      `The API server cannot select this kind by ${field}, so the request fails each time. Use a label or a cache index, or list the field under the CRD's selectableFields.`,
  },
  {
    pattern: /" is not a known field selector: only /,
    message: () =>
      'The API server selects this kind by metadata.name and metadata.namespace only, so the request fails each time. Use a label or a cache index.',
  },
  {
    pattern: /non-exact field matches are not supported by the cache/,
    message: () =>
      "A cached List has a field selector that is empty or uses !=, which controller-runtime's cache refuses each time. Select with = on an indexed field, and filter the rest in code.",
  },
);
