import { type SourceRule, wiringRule } from '../engine/source/common';

export const source: SourceRule = wiringRule('callback-type-mismatch', function* ({ assertions }) {
  for (const { callback, expected, delivered, panics, everyWatch, location, origin, fix } of assertions) {
    if (callback === 'delete handler') {
      yield {
        severity: panics ? 'warning' : 'hint',
        message:
          `This delete handler asserts ${expected}, but for a delete that the watch missed it is given a ${delivered}. ` +
          `${panics ? 'The operator will panic' : 'That delete will be lost'}. Test for cache.${delivered} first, and take its Obj.`,
        location,
        related: [[origin, 'The handler is made here.']],
      };
      continue;
    }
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
      related: [[origin, `The ${delivered} objects come from here.`]],
      fixes: [fix],
    };
  }
});
