import type { LiveRule } from '../engine/live/evidence';
import { describeFailure, keysOf, subjectOfThrows, throwsMatching } from '../engine/live/failures';
import { kindOf, listOf } from '../engine/live/wording';

const REFUSED =
  /Cannot add owner reference|cross-namespace owner references are disallowed|must not have a namespace-scoped owner/;

export const live: LiveRule = {
  async *check(evidence) {
    for (const group of await throwsMatching(evidence, REFUSED)) {
      const [{ controller, thrown }] = group;
      yield {
        severity: 'error',
        message: `${kindOf(controller)} ${listOf(keysOf(group))} fails with ${describeFailure(thrown)}. A namespaced primary can own only objects in its own namespace. Put the object there, or link it by labels or annotations and delete it in cleanup.`,
        subject: subjectOfThrows(group),
      };
    }
  },
};
