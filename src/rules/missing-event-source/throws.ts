import type { Group } from '../../model/groups';
import { namesIn, patternOf } from '../../model/signature';
import { simpleName } from '../../model/wording';
import type { Evidence } from '../engine/live/evidence';
import { type Throw, throwsMatching } from '../engine/live/failures';
import { signatures } from './signatures';

/** The runs that failed for want of an event source. */
export function missingSources(evidence: Evidence): Promise<Group<Throw>[]> {
  return throwsMatching(evidence, patternOf(signatures), (found) => [
    typeWanted(found),
    !found.primary.deletionTimestamp,
  ]);
}

/** JOSDK 5 throws with no message, and then only the recorded lookup has the type. */
export function typeWanted({ thrown, run, node }: Throw): string | undefined {
  const named = namesIn(signatures, thrown.message)?.[0];
  if (named) return simpleName(named);
  return run?.lookups.findLast((lookup) => lookup.source === undefined && (!node || lookup.node === node))
    ?.type.kind;
}
