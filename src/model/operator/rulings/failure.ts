import type { Primary } from '../../../protocol/primaries';
import { failureSummary, isOutage } from '../../failure';
import { frameworkOf } from '../../frameworks';
import { describeDuration } from '../../health';
import { describePlace, describeRunError, errorsOf } from '../run-errors';
import { ownFinalizers } from './deletion';
import { type PrimaryFacts, type Ruling, ruling } from './facts';

/** One or two failures are often a conflict, or cache lag, that a retry cures. */
const FAILING = { runs: 3, ms: 5000 };
/** However slow its retries, a primary that has not recovered by now is failing. */
const UNRECOVERED_MS = 30_000;
const OUTAGE_MS = 120_000;
/** A controller that reconciles this often anyway has not given up. */
const SOON_MS = 60_000;

export function hasFailed({ cached, lastError, phase, lastRunAt }: Primary): boolean {
  // A deleted primary keeps its last error when a filter drops the deletion.
  if (!cached && phase === 'idle') return false;
  // After a late attach, only the phase tells. A run that asks to be queued again is retried too.
  return !!lastError || phase === 'failed' || (phase === 'retrying' && lastRunAt === undefined);
}

export function failure(facts: PrimaryFacts): Ruling | undefined {
  const { state, controller, primary, latest } = facts;
  if (!hasFailed(primary)) return undefined;
  const run = latest?.run.outcome === 'failed' ? latest.run : undefined;
  const streak = latest?.streaks.failed;
  const runs = failedRuns(facts);
  const since = primary.failures?.since ?? streak?.since ?? primary.lastRunAt;
  const errors = errorsOf(controller, primary, run);
  const [{ failure, code, node }] = errors as [(typeof errors)[number]];
  const place = describePlace(controller, code, node);
  const more = errors.length > 1 ? `, and ${errors.length - 1} more of its nodes failed` : '';
  const how = `${describeRunError({ failure })}${place}${more}`;
  const brief = failure && failureSummary(failure);
  const common = { since, code, node, failedRuns: primary.failures && runs };
  const exhausted = primary.phase === 'failed' && !((controller.maxIntervalMs || Infinity) <= SOON_MS);

  const lasted = since === undefined ? 0 : state.now - since;
  // The history may not reach back to the first failure.
  const sinceIsExact = (primary.failures?.count ?? streak?.runs ?? 0) >= runs;
  const keepsFailing = isInOutage(facts, since)
    ? lasted >= OUTAGE_MS
    : lasted >= UNRECOVERED_MS ||
      (runs >= FAILING.runs && lasted >= FAILING.ms) ||
      (!sinceIsExact && runs >= frameworkOf(state).quickFailures);
  const until = runs > 1 ? (primary.lastRunAt ?? state.now) : state.now;
  const span =
    since === undefined ? '' : `${sinceIsExact ? '' : 'at least '}${describeDuration(until - since)}`;
  const history =
    runs > 1
      ? `${runs} runs in a row have failed${span && ` over ${span}`}, the last`
      : `its run failed${span && ` ${span} ago`}`;
  if (!keepsFailing && primary.phase !== 'failed')
    return {
      ...ruling('working', brief ? `after ${brief}` : 'after a failure', `${history} ${how}`),
      ...common,
      suspect: true,
    };
  if (ownFinalizers(facts).length > 0 && !(run?.kind === 'reconcile' && controller.finalizer)) {
    const why = `its deletion does not finish, because ${history} ${how}`;
    return { ...ruling('stuck', 'cleanup fails', why), ...common, trouble: { kind: 'cleanupFails', errors } };
  }
  return {
    ...ruling('failing', brief, `${history} ${how}${exhausted ? ', and no retry is left' : ''}`),
    ...common,
    trouble: { kind: exhausted ? 'exhausted' : 'failing', errors },
  };
}

/** The framework's count of retries reaches back to before the probe came. */
function failedRuns({ state, primary: { failures, attempt = 0, phase }, latest }: PrimaryFacts): number {
  if (!frameworkOf(state).retriesOnlyFailures)
    return failures?.count ?? Math.max(latest?.streaks.failed?.runs ?? 1, attempt);
  const seen = failures?.count ?? latest?.streaks.failed?.runs ?? 1;
  return Math.max(seen, phase === 'failed' ? attempt + 1 : attempt);
}

/** The error is one of an outage, and the operator's watches lost the API server too. */
function isInOutage({ state, primary: { lastError } }: PrimaryFacts, since = Infinity): boolean {
  if (!lastError || !isOutage(lastError)) return false;
  return state.sources.some(({ informers }) =>
    informers.some(
      ({ failing, connected, lastWatchAt = 0 }) =>
        (failing && !connected) || (lastWatchAt > since && state.now - lastWatchAt < UNRECOVERED_MS),
    ),
  );
}
