import { isDeepStrictEqual } from 'node:util';
import type { Finding, RuleId } from '../finding';
import type { Judged, Trouble } from './verdict';

/** The rule that reports each kind of trouble, on the verdict's line. */
export const reporters: Record<Trouble['kind'], RuleId> = {
  failing: 'reconcile-failing',
  exhausted: 'retries-exhausted',
  cleanupFails: 'deletion-stuck',
  cleanupNeverRuns: 'deletion-stuck',
  finalizerLeft: 'deletion-stuck',
  longRun: 'reconcile-stuck',
  noWorker: 'reconcile-stuck',
  loop: 'reconcile-loop',
};

/** A finding lists only a few of its primaries. Any other finds it by its trouble and its line. */
export function findingsAbout<T extends Finding>(
  findings: readonly T[],
  { controller, primary, verdict }: Judged,
): T[] {
  const own = findings.filter(({ subject }) => subject?.controller === controller.name);
  const naming = own.filter(({ subject }) => subject?.primaries?.includes(primary.key));
  const reporter = verdict.trouble && reporters[verdict.trouble.kind];
  const reports = naming.some(({ rule }) => rule === reporter)
    ? []
    : own.filter(({ rule, subject }) => rule === reporter && isDeepStrictEqual(subject?.code, verdict.code));
  return own.filter(
    (finding) =>
      naming.includes(finding) || reports.some((each) => each === finding || each.causedBy === finding.rule),
  );
}
