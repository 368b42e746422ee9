import type { LiveRule } from '../engine/live/evidence';
import { describeFailure, keysOf, subjectOfThrows, throwsMatching } from '../engine/live/failures';
import { kindOf, listOf } from '../engine/live/wording';

const REFUSED = /field label not supported|is not a known field selector|non-exact field matches/;

export const live: LiveRule = {
  async *check(evidence) {
    for (const group of await throwsMatching(evidence, REFUSED)) {
      const [{ controller, thrown }] = group;
      const advice = thrown.message?.includes('non-exact')
        ? 'A cache can select only by equality: list without that term and filter in code.'
        : 'The API server knows nothing of cache indexes: select by a field that it supports, or read from the cache.';
      yield {
        severity: 'error',
        message: `${kindOf(controller)} ${listOf(keysOf(group))} fails with ${describeFailure(thrown)}. ${advice}`,
        subject: { ...subjectOfThrows(group), part: 'lookup' },
      };
    }
  },
};
