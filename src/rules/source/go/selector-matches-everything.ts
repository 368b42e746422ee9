import type { GoModuleWiring } from '../../../model/wiring-go';
import { labelKeyError } from '../../../model/selector';
import type { Fault } from './common';

export function* selectorMatchesEverything({
  cacheSelectors,
  reads,
  labelTerms,
}: GoModuleWiring): Iterable<Fault> {
  for (const { kind, location } of cacheSelectors.filter(({ nothing }) => nothing)) {
    yield {
      severity: 'warning',
      message:
        `labels.Nothing() goes to the API server as an empty selector, so the cache will hold every ${kind?.kind ?? 'object'} instead of none. ` +
        'To keep a kind out of the cache, list it in client.CacheOptions.DisableFor.',
      location,
      subject: { kind: kind?.kind, part: 'selector' },
    };
  }
  for (const { verb, fieldSelectors } of reads) {
    const last = fieldSelectors.at(-1);
    for (const { location } of fieldSelectors.slice(0, -1)) {
      yield {
        severity: 'warning',
        message: `A later field selector in this ${verb} replaces this one, so it will be ignored and too many objects will match. Put all the fields in one MatchingFields.`,
        location,
        related: [{ location: last!.location, message: 'Only this one takes effect.' }],
      };
    }
  }
  for (const { origin, key } of labelTerms) {
    const error = origin === 'hasLabels' && key && labelKeyError(key.text);
    if (!error) continue;
    yield {
      severity: 'warning',
      message: `HasLabels drops ${JSON.stringify(key.text)}, which is not a label key, so too many objects will match. ${error.message} To select by a value, use MatchingLabels.`,
      location: key.location,
    };
  }
}
