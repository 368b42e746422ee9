import type { Evidence } from './evidence';
import { type Throw, throwsMatching } from './failures';
import type { Group } from './groups';
import { simpleName } from './wording';

const NO_SOURCE =
  /NoEventSourceForClassException|no event source found for (class|type)|ErrResourceNotCached|Kind=\w+ is not cached/i;

/** The runs that failed for want of an event source. */
export function missingSources(evidence: Evidence): Promise<Group<Throw>[]> {
  return throwsMatching(evidence, NO_SOURCE, (found) => [
    typeWanted(found),
    !found.primary.deletionTimestamp,
  ]);
}

/** JOSDK 5 throws with no message, and then only the recorded lookup has the type. */
export function typeWanted({ thrown, run, node }: Throw): string | undefined {
  const named = /(?:for (?:class|type):?\s*(?:class )?|Kind=)([\w.$]+)/.exec(thrown.message ?? '')?.[1];
  if (named) return simpleName(named);
  return run?.lookups.findLast((lookup) => lookup.source === undefined && (!node || lookup.node === node))
    ?.type.kind;
}
