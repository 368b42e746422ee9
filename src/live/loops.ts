// Reads the updates of a written object, with the changes that a brief history leaves out.
import { confirm, type Loop, restsOnUpdates, suspectedLoops } from '../model/operator/loops';
import type { LatestRun } from '../model/operator/recent-history';
import { holdsKindOf, sourcesOfWrite } from '../model/operator/topology';
import type { EventEntry, Write } from '../protocol/history';
import type { Controller } from '../protocol/state';
import type { Verdicts } from './verdicts';

/** In one reading of the verdicts. Past it, a loop stands on its primary's runs alone. */
const MAX_OBJECTS_READ = 30;
/** A rollout updates a status many times between two turns of a fight. */
const EVENTS_READ = 40;

export async function confirmedLoop(
  verdicts: Verdicts,
  controller: Controller,
  latest: LatestRun,
): Promise<Loop | undefined> {
  const { history } = verdicts;
  const read = verdicts.once('loops read', () => new Set<LatestRun>());
  for (const loop of suspectedLoops(latest, history.asOf)) {
    const isFight = loop.cause === 'fight';
    if (!isFight && !loop.proven) return loop;
    if (read.size >= MAX_OBJECTS_READ && !read.has(latest)) {
      if (restsOnUpdates(loop)) continue;
      return loop;
    }
    read.add(latest);
    const updates = await updatesOf(verdicts, controller, latest, loop.write, isFight ? EVENTS_READ : 1);
    const confirmed = confirm(loop, latest, updates, history.authorshipsOf(loop.write));
    if (confirmed) return confirmed;
  }
  return undefined;
}

/** The latest up to the end of a run, oldest first. Empty for an object that no cache holds. */
export async function updatesOf(
  verdicts: Verdicts,
  controller: Controller,
  { run }: LatestRun,
  write: Write,
  limit = EVENTS_READ,
): Promise<EventEntry[]> {
  const { state } = verdicts;
  const ofKind = state.sources.filter((source) => holdsKindOf(source, write));
  for (const { id } of new Set([...sourcesOfWrite(state, controller, write), ...ofKind])) {
    const query = { type: 'event', source: id, key: write.key, before: run.seq, limit } as const;
    const events = ((await verdicts.read('history', query))?.items ?? []).flatMap((entry) =>
      entry.type === 'event' && entry.action === 'update' ? [entry] : [],
    );
    // Each controller that listens has an entry of its own, and a resync repeats a version without its changes.
    const byVersion = new Map<string | undefined, EventEntry>();
    for (const event of events)
      if (!byVersion.get(event.resourceVersion)?.changes?.length) byVersion.set(event.resourceVersion, event);
    if (byVersion.size > 0) return [...byVersion.values()];
  }
  return [];
}
