// How each primary of a recording ended. A test deletes its objects or stops its operator before the recording ends.
import type { Reader } from '../live/session';
import type { Verdicts } from '../live/verdicts';
import { DroppedEvents } from '../model/operator/dropped-events';
import { primarySourceOf } from '../model/operator/topology';
import { isTroubled, type Judged, worstFirst } from '../model/operator/verdict';
import { MAX_LIMIT } from '../protocol/constants';
import type { EventEntry, HistoryEntry, ReconcileEntry } from '../protocol/history';
import type { State } from '../protocol/state';

/** A controller with more primaries has only its suspects judged, until it stops. */
const JUDGED_ALWAYS = 500;
/** A test that deletes its objects and stops at once does not wait for them to go. */
const TEARDOWN_MS = 2000;

/** A primary when it was last seen. */
export interface Sighting extends Judged {
  at: number;
  state: State;
  /** The newest events that filters dropped after its last run had begun. The operator's own writes are left out. */
  dropped: EventEntry[];
}

export class Sightings {
  /** By controller and key. */
  private readonly latest = new Map<string, Sighting>();
  /** Those that an earlier operator, or an earlier primary of the same name, left behind. */
  private readonly closed = new Map<string, Sighting>();
  private dropped = new DroppedEvents();
  private instance?: string;
  private cursor = 0;

  constructor(private readonly reader: Reader) {}

  /** Call it for moments in their order. */
  async add(verdicts: Verdicts, isAnEnd: boolean): Promise<void> {
    const { info, state } = verdicts;
    if (info.instance !== this.instance) {
      for (const id of this.latest.keys()) this.close(id);
      [this.instance, this.cursor, this.dropped] = [info.instance, 0, new DroppedEvents()];
    }
    for await (const entry of this.newEntries()) {
      this.dropped.add(entry, state);
      this.follow(entry, state);
    }
    for (const controller of state.controllers.filter(({ running }) => running)) {
      const all = isAnEnd || (primarySourceOf(state, controller)?.size ?? 0) <= JUDGED_ALWAYS;
      const judged = await (all ? verdicts.all(controller) : verdicts.suspects(controller));
      for (const each of judged) this.see(each, state);
      if (!all) continue;
      const present = new Set(judged.map(({ primary }) => primary.key));
      for (const [id, { controller: own, primary }] of this.latest)
        if (own.name === controller.name && !present.has(primary.key)) this.leave(id);
    }
  }

  /** Those that had not settled, worst first, and then those that were not told of a change. */
  worthTelling(): Sighting[] {
    return [...this.closed.values(), ...this.latest.values()]
      .filter(({ verdict, dropped }) => verdict.state !== 'settled' || dropped.length > 0)
      .filter((sighting) => !isJustDeleted(sighting))
      .sort(worstFirst);
  }

  private see(judged: Judged, state: State): void {
    const { controller, primary, verdict } = judged;
    const id = idOf(controller.name, primary.key);
    const before = this.latest.get(id)?.primary;
    const isGone = !primary.cached && !isTroubled(verdict.state);
    // The deletion that ends a test must not hide how the test went.
    const isNewlyDeleted = primary.deletionTimestamp && !before?.deletionTimestamp;
    if (isGone || isNewlyDeleted || (primary.uid && before?.uid !== primary.uid)) this.leave(id);
    if (isGone) return;
    if (!primary.deletionTimestamp) this.closed.delete(`${controller.name} ${primary.uid}`);
    const dropped = this.dropped.of(controller.name, primary.key);
    this.latest.set(id, { ...judged, at: state.now, state, dropped });
  }

  /** What happened to a primary after its last sighting. */
  private follow(entry: HistoryEntry, state: State): void {
    if (entry.type === 'reconcile' && entry.kind === 'reconcile' && isComplete(entry)) {
      const id = idOf(entry.controller, entry.primary);
      const seen = this.latest.get(id);
      if (seen && entry.at > seen.at && entry.uid === seen.primary.uid) this.latest.delete(id);
    }
    if (entry.type !== 'event' || !isDeletion(entry)) return;
    for (const controller of state.controllers) {
      if (primarySourceOf(state, controller)?.id !== entry.source) continue;
      const id = idOf(controller.name, entry.key);
      if (this.latest.get(id)?.primary.deletionTimestamp) this.latest.delete(id);
      else this.leave(id);
    }
  }

  /** A primary that goes in the middle of ordinary work has shown no fault. */
  private leave(id: string): void {
    const verdict = this.latest.get(id)?.verdict;
    if (verdict?.state === 'working' && !verdict.suspect) this.latest.delete(id);
    else if (verdict) this.close(id);
  }

  private close(id: string): void {
    const seen = this.latest.get(id)!;
    this.closed.set(`${seen.controller.name} ${seen.primary.uid ?? seen.primary.key}`, seen);
    this.latest.delete(id);
  }

  private async *newEntries(): AsyncGenerator<HistoryEntry> {
    for (let more = true; more;) {
      const page = await this.reader.read('history', { after: this.cursor, limit: MAX_LIMIT });
      yield* page.items;
      this.cursor = page.items.at(-1)?.seq ?? this.cursor;
      more = page.more;
    }
  }
}

function idOf(controller: string, primary: string): string {
  return `${controller} ${primary}`;
}

function isJustDeleted({ primary, verdict, at }: Sighting): boolean {
  return (
    !!primary.deletionTimestamp && !isTroubled(verdict.state) && at - (verdict.since ?? at) < TEARDOWN_MS
  );
}

function isComplete({ outcome, runs = [] }: ReconcileEntry): boolean {
  const isHeld = runs.some(({ nodes }) =>
    nodes.some(({ state }) => state === 'notReady' || state === 'failed'),
  );
  return outcome === 'succeeded' && !isHeld;
}

function isDeletion({ action, changes = [] }: EventEntry): boolean {
  return action === 'delete' || changes.some(({ path }) => path === '/metadata/deletionTimestamp');
}
