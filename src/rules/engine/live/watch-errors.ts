import { hasReconnected } from '../../../model/health';
import type { Informer, Source, WatchError } from '../../../protocol/state';
import type { Evidence } from './evidence';

/** The latest error, unless a watch has opened since, which shows that the server no longer refuses. */
export function currentRefusal(informer: Informer): WatchError | undefined {
  return hasReconnected(informer) ? undefined : informer.failing?.last;
}

/** The informer's latest errors in a row that pass the test, oldest first, since it last listed or heard anything. */
export function errorsInARow(
  evidence: Evidence,
  source: Source,
  informer: Informer,
  test: (error: WatchError) => boolean,
): WatchError[] {
  const errors = errorsSince(evidence, source, informer, informer.failing?.since ?? Infinity);
  return errors.slice(errors.findLastIndex((error) => !test(error)) + 1);
}

function errorsSince(evidence: Evidence, source: Source, informer: Informer, since: number): WatchError[] {
  return evidence.history
    .watchEntries(source.id, informer.namespace)
    .flatMap(({ action, error }) => (action === 'error' && error && error.at >= since ? [error] : []));
}

export function spanOf(errors: WatchError[]): number {
  return (errors.at(-1)?.at ?? 0) - (errors[0]?.at ?? 0);
}

/** An API server that is starting answers 403 and 404 until it has loaded its roles and custom kinds. */
const SERVER_WARM_UP_MS = 20_000;
const REPEATED_MS = 4000;

/** Whether the server has refused this informer with its current code for longer than a restart explains. */
export function isRefusedForGood(evidence: Evidence, source: Source, informer: Informer): boolean {
  const last = currentRefusal(informer);
  if (!last) return false;
  const errors = errorsSince(evidence, source, informer, informer.lastMessageAt ?? 0);
  const refusals = errors.slice(errors.findLastIndex(({ code }) => code !== last.code) + 1);
  const afterOutage = refusals.length < errors.length || refusals.length < (informer.failing?.count ?? 0);
  if (!afterOutage && informer.synced === false) return true;
  const lasted = spanOf(refusals) >= (afterOutage ? SERVER_WARM_UP_MS : REPEATED_MS);
  if (!lasted) evidence.unsettled = true;
  return lasted;
}
