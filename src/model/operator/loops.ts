// Is it a loop, and which fields are noise?
import type { EventEntry, FieldChange, Write } from '../../protocol/history';
import type { LatestRun } from './recent-history';

/** A reconciler may take several quick steps, each started by its last write. A loop goes on for longer. */
const LOOP_RUNS = 10;
const LOOP_MS = 4000;
/** So many steps are a loop at any speed. */
const ENDLESS_RUNS = 200;
const QUIET_MS = 3000;
/** What the server, and some versions of JOSDK, change on every write. */
const BOOKKEEPING =
  /^\/metadata\/(?:resourceVersion|generation|managedFields|annotations\/javaoperatorsdk\.io~1previous)(?:\/|$)/;

/** Runs of one primary that keep writing one object without converging. */
export interface Loop {
  /** The latest write. */
  write: Write;
  runs: number;
  since: number;
  /** Until then, it may be a few steps that end by themselves. */
  proven: boolean;
  /** What a recent write changed, where the probe can say. */
  event?: EventEntry;
}

export function loopOf(
  { run, streaks: { selfTriggered: streak } }: LatestRun,
  now: number,
): Loop | undefined {
  if (!streak || streak.runs <= 2) return undefined;
  const { runs, since } = streak;
  const lasted = run.at - since;
  if (now - run.at > Math.max(QUIET_MS, (3 * lasted) / (runs - 1))) return undefined;
  return { ...streak, proven: runs >= ENDLESS_RUNS || (runs >= LOOP_RUNS && lasted >= LOOP_MS) };
}

export function isBookkeeping(path: string): boolean {
  return BOOKKEEPING.test(path);
}

/** The changes of an update that mean something. */
export function changesOf({ changes = [] }: Pick<EventEntry, 'changes'>): FieldChange[] {
  return changes.filter(({ path }) => !isBookkeeping(path));
}

/**
 * False when the update is known to be someone else's. A write that changes nothing returns the version that it
 * found, so an equal version alone does not make an update the operator's own.
 */
export function mayHaveMade(write: Write, event: EventEntry): boolean {
  if (write.manager && event.manager && write.manager !== event.manager) return false;
  const inStatus = ({ path }: FieldChange) => /^\/status(?:\/|$)/.test(path);
  return write.subresource !== 'status' || changesOf(event).every(inStatus);
}
