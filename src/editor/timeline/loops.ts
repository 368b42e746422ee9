import type { EventEntry, FieldChange, HistoryEntry } from '../../protocol/history';

/** An object that the operator's own writes change in the same fields, time after time. */
export interface Loop {
  latest: EventEntry;
  updates: number;
  /** The fields that every one of those updates changed, with their latest values. */
  fields: FieldChange[];
}

const MIN_UPDATES = 5;
const BOOKKEEPING = /^\/metadata\/(?:resourceVersion|generation|managedFields)(?:\/|$)/;

export function changesOf({ changes = [] }: EventEntry): FieldChange[] {
  return changes.filter(({ path }) => !BOOKKEEPING.test(path));
}

export function findLoops(newestFirst: HistoryEntry[]): Loop[] {
  const written = new Set(
    newestFirst
      .flatMap((entry) => (entry.type === 'reconcile' ? entry.writes : []))
      .map(({ key, resourceVersion }) => `${key} ${resourceVersion}`),
  );
  const byObject = new Map<string, Map<string | undefined, EventEntry>>();
  for (const entry of newestFirst) {
    if (entry.type !== 'event' || entry.action !== 'update') continue;
    const id = JSON.stringify([entry.source, entry.key]);
    // Each controller that listens to the source logs the same version.
    const versions = byObject.get(id) ?? new Map<string | undefined, EventEntry>();
    byObject.set(id, versions.set(entry.resourceVersion, entry));
  }
  return [...byObject.values()].flatMap((versions) => {
    const own = [...versions.values()].filter(
      (event) => written.has(`${event.key} ${event.resourceVersion}`) && changesOf(event).length > 0,
    );
    const [latest] = own;
    if (!latest) return [];
    const changesField = (event: EventEntry, { path }: FieldChange): boolean =>
      changesOf(event).some((each) => each.path === path);
    const fields = changesOf(latest).filter((field) =>
      own.slice(0, MIN_UPDATES).every((event) => changesField(event, field)),
    );
    const updates = own.filter((event) => fields.every((field) => changesField(event, field))).length;
    return fields.length > 0 && updates >= MIN_UPDATES ? [{ latest, updates, fields }] : [];
  });
}
