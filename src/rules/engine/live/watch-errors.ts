import { currentRefusal, errorsSince, isLastingRefusal } from '../../../model/operator/refusals';
import type { Informer, Source, WatchError } from '../../../protocol/state';
import type { Evidence } from './evidence';

/** The informer's latest errors in a row that pass the test, oldest first, since it last listed or heard anything. */
export function errorsInARow(
  evidence: Evidence,
  source: Source,
  informer: Informer,
  test: (error: WatchError) => boolean,
): WatchError[] {
  const history = evidence.history.watchEntries(source.id, informer.namespace);
  const errors = errorsSince(history, informer.failing?.since ?? Infinity);
  return errors.slice(errors.findLastIndex((error) => !test(error)) + 1);
}

/** Until a refusal is known to last, the pass is unsettled. */
export function isRefusedForGood(evidence: Evidence, source: Source, informer: Informer): boolean {
  const lasting = isLastingRefusal(
    informer,
    evidence.history.watchEntries(source.id, informer.namespace),
    evidence.state.now,
  );
  if (!lasting && currentRefusal(informer)) evidence.unsettled = true;
  return lasting;
}
