import { describeFailure, isOutage, rootOf } from '../../model/failure';
import { frameworkOf } from '../../model/frameworks';
import { ownFrame } from '../../model/operator/frames';
import { kindOf, subjectOf } from '../../model/operator/topology';
import { listOf } from '../../model/wording';
import type { Primary } from '../../protocol/primaries';
import type { Controller } from '../../protocol/state';
import type { Evidence, LiveRule } from '../engine/live/evidence';

const START_PATIENCE_MS = 5000;
const GO_PATIENCE_MS = 3000;

export const live: LiveRule = {
  async *check(evidence) {
    for (const controller of evidence.state.controllers) {
      const { finalizer, name } = controller;
      // A controller-runtime controller declares no finalizer, so any might be its own.
      if (!(finalizer ?? !frameworkOf(evidence.state).declaresFinalizer) || !controller.running) continue;
      const page = await evidence.scan(
        'primaries',
        { controller: name, deleting: true },
        evidence.primarySource(controller)?.size,
      );
      const held =
        page?.items.filter(({ finalizers }) =>
          finalizer ? finalizers?.includes(finalizer) : finalizers?.length,
        ) ?? [];
      const stuck = (primaries: Primary[]) =>
        `${kindOf(controller)} ${listOf(primaries.map(({ key }) => key))} cannot finish deleting, and would hold up its namespace too: the finalizer ${finalizer ?? listOf(primaries.flatMap(({ finalizers = [] }) => finalizers))} stays`;

      const failing = held.filter((primary) => keepsFailing(evidence, controller, primary));
      const error = failing[0]?.lastError;
      if (error) {
        const primaries = failing.map(({ key }) => key);
        const cause = evidence.findingFor(controller, primaries);
        const advice = cause
          ? `Fix ${cause.rule} first.`
          : 'Make cleanup succeed, or remove the finalizer by hand and clean up yourself.';
        yield {
          severity: 'error',
          message: `${stuck(failing)} because cleanup fails with ${describeFailure(error)}. ${advice}`,
          subject: { ...subjectOf(controller), code: ownFrame(rootOf(error).frames), primaries },
          causedBy: cause?.rule,
        };
      }

      const ignored = held.filter((primary) => finalizer && neverRuns(evidence, controller, primary));
      if (ignored.length > 0) {
        yield {
          severity: 'error',
          message: `${stuck(ignored)} because cleanup has not run, and nothing is scheduled. Check that the controller's filters let the update that starts a deletion through.`,
          subject: { ...subjectOf(controller), primaries: ignored.map(({ key }) => key) },
        };
      }
    }
  },
};

function keepsFailing(evidence: Evidence, controller: Controller, primary: Primary): boolean {
  const { lastError, phase, attempt = 0, key } = primary;
  if (!lastError || evidence.history.latestRun(controller.name, key)?.run.kind === 'reconcile') return false;
  if (phase === 'failed' || evidence.findingFor(controller, [key])) return true;
  if (isOutage(lastError)) return false;
  // The third attempt is due once two retries have failed. One failure is often a conflict that a retry cures.
  if (attempt < 3) evidence.unsettled = true;
  // controller-runtime gets through its first retries in milliseconds.
  return (
    attempt >= 3 &&
    (frameworkOf(evidence.state).quickFailures <= 3 ||
      evidence.hasLasted(`cleanup fails ${controller.name} ${key}`, GO_PATIENCE_MS))
  );
}

/** Cleanup that ran and keeps the finalizer is waiting for something, by design. */
function neverRuns(evidence: Evidence, controller: Controller, primary: Primary): boolean {
  if (primary.phase !== 'idle' || (evidence.info.probe.late && primary.lastRunAt === undefined)) return false;
  const latest = evidence.history.latestRun(controller.name, primary.key)?.run;
  const noCleanup =
    primary.lastRunAt === undefined || (latest?.kind === 'reconcile' && latest.at >= primary.lastRunAt);
  return (
    noCleanup &&
    evidence.hasLasted(`no cleanup ${controller.name} ${primary.key} ${primary.uid}`, START_PATIENCE_MS)
  );
}
