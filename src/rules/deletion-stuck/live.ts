import { groupsOf } from '../../model/groups';
import { kindOf, subjectOf } from '../../model/operator/topology';
import { listOf } from '../../model/wording';
import type { LiveRule } from '../engine/live/evidence';
import { errorGroups } from '../engine/live/failures';

const stuck = (names: string, finalizers: string[]): string =>
  `${names} cannot finish deleting, and would hold up its namespace too: the finalizer ${listOf(finalizers)} stays`;

const idle = {
  cleanupNeverRuns: {
    severity: 'error',
    why: "because cleanup has not run, and nothing is scheduled. Check that the controller's filters let the update that starts a deletion through.",
  },
  finalizerLeft: {
    severity: 'warning',
    why: 'although no run has failed, and none has been due for a minute. Remove the finalizer when cleanup is done, or ask to be run again while it is not.',
  },
} as const;

export const live: LiveRule = {
  async *check(evidence) {
    for (const { members, names, error, subject, causedBy } of await errorGroups(evidence, 'cleanupFails')) {
      const finalizers = members.flatMap(
        ({ controller, primary }) => controller.finalizer ?? primary.finalizers ?? [],
      );
      const advice = causedBy
        ? `Fix ${causedBy} first.`
        : 'Make cleanup succeed, or remove the finalizer by hand and clean up yourself.';
      yield {
        severity: 'error',
        message: `${stuck(names, finalizers)} because cleanup fails ${error}. ${advice}`,
        subject,
        causedBy,
      };
    }
    for (const controller of evidence.state.controllers) {
      const held = await evidence.troubled(controller, 'cleanupNeverRuns', 'finalizerLeft');
      for (const group of groupsOf(held, ({ trouble }) => JSON.stringify(trouble))) {
        const [{ trouble, verdict }] = group;
        const primaries = group.map(({ primary }) => primary.key);
        const { severity, why } = idle[trouble.kind];
        yield {
          severity,
          message: `${stuck(`${kindOf(controller)} ${listOf(primaries)}`, trouble.finalizers)} ${why}`,
          subject: { ...subjectOf(controller), code: verdict.code, primaries },
        };
      }
    }
  },
};
