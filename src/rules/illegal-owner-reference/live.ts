import { describeFailure } from '../../model/failure';
import { kindOf } from '../../model/operator/topology';
import { patternOf } from '../../model/signature';
import { listOf } from '../../model/wording';
import type { LiveRule } from '../engine/live/evidence';
import { keysOf, subjectOfThrows, throwsMatching } from '../engine/live/failures';
import { signatures } from './signatures';

export const live: LiveRule = {
  async *check(evidence) {
    for (const group of await throwsMatching(evidence, patternOf(signatures))) {
      const [{ controller, thrown }] = group;
      yield {
        severity: 'error',
        message: `${kindOf(controller)} ${listOf(keysOf(group))} fails with ${describeFailure(thrown)}. A namespaced primary can own only objects in its own namespace. Put the object there, or link it by labels or annotations and delete it in cleanup.`,
        subject: subjectOfThrows(group),
      };
    }
  },
};
