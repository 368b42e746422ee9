import type { ReconcileEntry, Write } from '../../protocol/history';
import { chainOf } from '../failure';
import { groupsOf } from '../groups';
import { ALREADY_EXISTS, MODIFIED } from '../server-signatures';
import { namesIn } from '../signature';

/** Beyond those of the latest run. */
const KEPT_VERSIONS = 50;
const KEPT_ECHOES = 100;

export type Version = Pick<Write, 'key' | 'resourceVersion'>;

export interface Streak {
  runs: number;
  /** The ends of the first run and of the latest. */
  since: number;
  until: number;
  /** The latest write that kept it going. */
  write: Write;
}

/** What the reconciles of one primary have been doing without a break, up to the latest. */
export interface Streaks {
  /** Each failed. */
  failed?: Pick<Streak, 'runs' | 'since'>;
  /** Each failed to create the same object, because it exists. */
  conflict?: Streak;
  /** Nothing but the primary's own writes caused any. For each object, those of them that changed it. */
  echoes?: ReadonlyMap<string, Streak>;
  /** The longest of those. Each run may pick other objects of many, so it counts as going on while they do. */
  selfTriggered?: Streak;
  /** The versions that it wrote recently, newest last, each as `versionIdOf` gives it. */
  written: string[];
}

export function advanceStreaks(before: Streaks | undefined, run: ReconcileEntry): Streaks {
  const written = before?.written ?? [];
  const wroteVersion = (version: Version) =>
    version.resourceVersion !== undefined && written.includes(versionIdOf(version));
  const accepted = run.writes.filter((write) => succeeded(write) && write.verb !== 'delete');
  // A rate limit or a reschedule adds a timer to the causes, and the loop would go on without it.
  const events = run.causes.filter(({ kind }) => kind !== 'schedule');
  const isEcho = events.length > 0 && !run.dropped && events.every(wroteVersion);
  const changing = accepted.filter((write) => !keptVersion(write, run, written));
  const echoes = isEcho && changing.length > 0 ? echoesAfter(before?.echoes, run, changing) : undefined;
  const longest = echoes && [...echoes.values()].reduce((a, b) => (b.runs > a.runs ? b : a));
  return {
    failed:
      run.outcome === 'failed'
        ? { runs: (before?.failed?.runs ?? 0) + 1, since: before?.failed?.since ?? run.at }
        : undefined,
    conflict: extend(before?.conflict, run, unhandledConflicts(run)),
    echoes,
    selfTriggered: longest && { ...longest, until: run.at },
    written: [...written, ...accepted.map(versionIdOf)].slice(-KEPT_VERSIONS - accepted.length),
  };
}

/** A write that changes nothing returns the version that it found. `written` is that of the runs before. */
export function keptVersion(write: Write, run: ReconcileEntry, written: readonly string[] = []): boolean {
  if (write.resourceVersion === undefined) return false;
  const found = [{ key: run.primary, resourceVersion: run.resourceVersion }, ...run.causes].map(versionIdOf);
  return (
    write.resourceVersion === write.sentResourceVersion ||
    [found, written].some((versions) => versions.includes(versionIdOf(write)))
  );
}

export function lengthen(before: Streak | undefined, run: ReconcileEntry, write: Write): Streak {
  return { runs: (before?.runs ?? 0) + 1, since: before?.since ?? run.at, until: run.at, write };
}

export function succeeded({ code, dryRun }: Write): boolean {
  return code !== undefined && code < 300 && !dryRun;
}

export function objectIdOf({ group, plural, key }: Write): string {
  return `${plural}.${group} ${key}`;
}

export function versionIdOf({ key, resourceVersion }: Version): string {
  return [resourceVersion, key].join(' ');
}

/** Code that creates, catches the 409 and goes on is doing so by design. */
export function unhandledConflicts(run: ReconcileEntry): Write[] {
  if (run.outcome !== 'failed') return [];
  const failures = [run.error, ...(run.runs ?? []).flatMap(({ nodes }) => nodes.map((node) => node.error))];
  const endedInConflict = failures
    .flatMap(chainOf)
    .some(({ code, message }) => code === 409 || namesIn([ALREADY_EXISTS, MODIFIED], message));
  return run.writes.filter(
    (write, index) =>
      endedInConflict &&
      write.code === 409 &&
      (write.verb === 'create' || (write.verb === 'apply' && write.sentResourceVersion === '1')) &&
      !run.writes
        .slice(index + 1)
        .some((later) => later.code !== 409 && objectIdOf(later) === objectIdOf(write)),
  );
}

function echoesAfter(before: Streaks['echoes'], run: ReconcileEntry, writes: Write[]): Map<string, Streak> {
  const echoes = new Map(before);
  for (const [write] of groupsOf(writes, objectIdOf))
    echoes.set(objectIdOf(write), lengthen(before?.get(objectIdOf(write)), run, write));
  if (echoes.size <= KEPT_ECHOES) return echoes;
  const longestFirst = [...echoes].sort(([, a], [, b]) => b.runs - a.runs || b.until - a.until);
  return new Map(longestFirst.slice(0, KEPT_ECHOES));
}

function extend(before: Streak | undefined, run: ReconcileEntry, writes: Write[]): Streak | undefined {
  const same = before && writes.find((write) => objectIdOf(write) === objectIdOf(before.write));
  return same ? lengthen(before, run, same) : writes[0] && lengthen(undefined, run, writes[0]);
}
