import type { GoModuleWiring } from '../../../model/wiring-go';
import type { Fault } from './common';

export function* callbackTypeMismatch({ assertions }: GoModuleWiring): Iterable<Fault> {
  for (const { callback, expected, delivered, panics, everyWatch, location, origin } of assertions) {
    const effect = panics ? 'so the operator will panic on the first one' : 'so the test can never hold';
    const advice = everyWatch
      ? 'WithEventFilter applies to every watch: pass the predicate to one watch with builder.WithPredicates.'
      : delivered === 'PartialObjectMetadata'
        ? 'A metadata-only watch delivers no typed objects: use the getters of client.Object.'
        : `Assert *${delivered}, or use the ${callback} on ${expected}.`;
    yield {
      severity: panics ? 'error' : 'warning',
      message: `This ${callback} asserts *${expected}, but it is given *${delivered}, ${effect}. ${advice}`,
      location,
      related: [{ location: origin, message: `The ${delivered} objects come from here.` }],
    };
  }
}
