import type { EventEntry, HistoryEntry, ReconcileEntry } from '../../protocol/history';
import type { State } from '../../protocol/state';
import { isOwnedBy, primarySourceOf } from './topology';

const KEPT_DROPPED = 5;

/** For each primary, the events about it or its secondaries that no run of it has followed. */
export class DroppedEvents {
  private readonly events = new Map<string, EventEntry[]>();
  /** The primaries that an object was last mapped to or looked up for, by controller, source and key. */
  private readonly interested = new Map<string, string[]>();
  private readonly ownVersions = new Set<string>();

  of(controller: string, primary: string): EventEntry[] {
    return (this.events.get(`${controller} ${primary}`) ?? [])
      .filter((event) => !this.isOwn(event))
      .slice(-KEPT_DROPPED);
  }

  add(entry: HistoryEntry, state: State): void {
    if (entry.type === 'reconcile') this.addRun(entry);
    if (entry.type !== 'event') return;
    const controller = state.controllers.find(({ name }) => name === entry.controller);
    if (!controller) return;
    const object = `${controller.name} ${entry.source} ${entry.key}`;
    if (entry.fate === 'mapped' && entry.primaries) this.interested.set(object, entry.primaries);
    // A resync changes nothing.
    if (entry.fate !== 'filtered' || entry.changes?.length === 0) return;
    const namespace = entry.key.slice(0, entry.key.indexOf('/') + 1);
    const owners = (entry.owners ?? [])
      .map(({ name }) => (controller.type?.namespaced === false ? name : namespace + name))
      .filter((key) => isOwnedBy(entry.owners, controller, key));
    const itself = primarySourceOf(state, controller)?.id === entry.source ? [entry.key] : [];
    for (const key of new Set([...itself, ...owners, ...(this.interested.get(object) ?? [])])) {
      const id = `${controller.name} ${key}`;
      this.events.set(id, [...(this.events.get(id) ?? []).slice(-4 * KEPT_DROPPED), entry]);
    }
  }

  private addRun({ controller, primary, startedAt, writes, lookups }: ReconcileEntry): void {
    const id = `${controller} ${primary}`;
    const later = this.events.get(id)?.filter(({ at }) => at >= startedAt);
    if (later) this.events.set(id, later);
    for (const { key, resourceVersion } of writes)
      if (resourceVersion) this.ownVersions.add(`${controller} ${key} ${resourceVersion}`);
    for (const { source, tried, found } of lookups)
      for (const key of [...tried, ...found])
        this.interested.set(`${controller} ${source} ${key}`, [primary]);
  }

  private isOwn({ controller, key, resourceVersion }: EventEntry): boolean {
    return this.ownVersions.has(`${controller} ${key} ${resourceVersion}`);
  }
}
