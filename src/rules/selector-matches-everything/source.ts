import { labelKeyError } from '../../model/selector';
import { type SourceRule, wiringRule } from '../engine/source/common';

export const source: SourceRule = wiringRule(
  'selector-matches-everything',
  function* ({ cacheSelectors, reads, labelTerms }) {
    for (const { type, location } of cacheSelectors.filter(({ nothing }) => nothing)) {
      yield {
        severity: 'warning',
        message:
          `labels.Nothing() goes to the API server as an empty selector, so the cache will hold every ${type?.kind ?? 'object'} instead of none. ` +
          'To keep a kind out of the cache, list it in client.CacheOptions.DisableFor.',
        location,
        subject: { kind: type?.kind, part: 'selector' },
      };
    }
    for (const { verb, fieldSelectors } of reads) {
      const last = fieldSelectors.at(-1);
      for (const { location, merge } of fieldSelectors.slice(0, -1)) {
        yield {
          severity: 'warning',
          message: `A later field selector in this ${verb} replaces this one, so it will be ignored and too many objects will match. Put all the fields in one MatchingFields.`,
          location,
          related: [[last!.location, 'Only this one takes effect.']],
          fixes: [merge],
        };
      }
    }
    for (const { whenInvalid, key } of labelTerms) {
      const error = whenInvalid === 'dropped' && key && labelKeyError(key.text);
      if (!error) continue;
      yield {
        severity: 'warning',
        message: `HasLabels drops ${JSON.stringify(key.text)}, which is not a label key, so too many objects will match. ${error.message} To select by a value, use MatchingLabels.`,
        location: key.location,
      };
    }
  },
);
