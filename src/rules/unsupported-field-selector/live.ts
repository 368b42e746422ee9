import { describeFailure } from '../../model/failure';
import { kindOf } from '../../model/operator/topology';
import { patternOf } from '../../model/signature';
import { listOf } from '../../model/wording';
import type { LiveRule } from '../engine/live/evidence';
import { keysOf, subjectOfThrows, throwsMatching } from '../engine/live/failures';
import { NON_EXACT, signatures } from './signatures';

export const live: LiveRule = {
  async *check(evidence) {
    for (const group of await throwsMatching(evidence, patternOf(signatures))) {
      const [{ controller, thrown }] = group;
      const advice = NON_EXACT.pattern.test(thrown.message ?? '')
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
