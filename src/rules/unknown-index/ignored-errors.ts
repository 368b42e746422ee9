import { quote, type SourceRule, wiringRule } from '../engine/source/common';

export const ofIgnoredErrors: SourceRule = wiringRule('unknown-index', function* ({ setupSlips }) {
  for (const each of setupSlips)
    if (each.slip === 'index-error-ignored')
      yield {
        severity: 'hint',
        message:
          `The operator goes on when the index ${quote(each.index)} cannot be added, as when the API server or the CRD is not ` +
          'there yet. Every query of it will then fail until a restart. Return the error, or exit.',
        location: each.location,
        subject: { kind: each.kind },
      };
});
