import { describeFailure, rootOf } from '../../model/failure';
import { describeDuration } from '../../model/health';
import { ownFrame } from '../../model/operator/frames';
import { kindOf, subjectOf } from '../../model/operator/topology';
import { listOf } from '../../model/wording';
import type { LiveRule } from '../engine/live/evidence';
import { primariesInPhase } from '../engine/live/failures';

/** A controller that reconciles this often anyway has not given up. */
const SOON_MS = 60_000;

export const live: LiveRule = {
  async *check(evidence) {
    for (const controller of evidence.state.controllers) {
      const { maxIntervalMs = 0 } = controller;
      if (maxIntervalMs > 0 && maxIntervalMs <= SOON_MS) continue;
      const failed = await primariesInPhase(evidence, controller, 'failed');
      if (failed.length === 0) continue;
      const primaries = failed.map(({ key }) => key);
      const error = failed.find(({ lastError }) => lastError)?.lastError;
      const cause = evidence.findingFor(controller, primaries);
      const interval =
        maxIntervalMs > 0 ? `, or the maximum interval of ${describeDuration(maxIntervalMs)} passes` : '';
      yield {
        severity: 'warning',
        message: `${kindOf(controller)} ${listOf(primaries, controller.phases.failed)} failed${error ? ` with ${describeFailure(error)}` : ''} and has no retry left. Nothing runs until it or one of its secondaries changes${interval}. ${cause ? `Fix ${cause.rule} first.` : 'Remove the cause, then change the primary to run it again.'}`,
        subject: { ...subjectOf(controller), code: error && ownFrame(rootOf(error).frames), primaries },
        causedBy: cause?.rule,
      };
    }
  },
};
