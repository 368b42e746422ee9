import { setTimeout as sleep } from 'node:timers/promises';
import type { Change, Reader } from '../session';
import { ChangedTables, readTable } from './read-table';
import { Snapshot } from './snapshot';
import { tableId, tablesOf } from './tables';

const INTERVAL_MS = 3000;
const MAX_TABLE_ROWS = 500;
const MAX_ROWS = 3000;
const HISTORY_ENTRIES = 200;

/**
 * Keeps a copy of the small tables, a few seconds old at most. An operator that crashes can then still be
 * explored where nobody had looked. Large caches are never copied.
 */
export class LastState {
  snapshot?: Snapshot;
  private readonly changed = new ChangedTables();
  private dirty = true;

  note(change: Change): void {
    this.changed.add(change);
    this.dirty ||= change.all || change.history || change.sources.length + change.controllers.length > 0;
  }

  /** `current` gives the probe while it is within reach. */
  async keep(current: () => Reader | undefined, signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      const reader = current();
      if (reader && this.dirty) {
        this.dirty = false;
        await this.copy(reader).catch(() =>
          this.note({ all: true, sources: [], controllers: [], history: true }),
        );
      }
      await sleep(INTERVAL_MS, undefined, { signal }).catch(() => undefined);
    }
  }

  private async copy(reader: Reader): Promise<void> {
    const changed = this.changed.take();
    const snapshot = new Snapshot(
      await reader.read('info', {}),
      await reader.read('state', {}),
      'It was not opened while the operator was within reach.',
    );
    let room = MAX_ROWS;
    for (const { table, size } of tablesOf(snapshot.state)) {
      if (size > Math.min(MAX_TABLE_ROWS, room)) continue;
      room -= size;
      const unchanged = changed.has(table) ? undefined : this.snapshot?.tables.get(tableId(table));
      const rows = unchanged ?? (await readTable(reader, table));
      if (rows) snapshot.tables.set(tableId(table), rows);
    }
    const { items, lost } = await reader.read('history', { limit: HISTORY_ENTRIES });
    snapshot.history = { entries: items, lost };
    this.snapshot = snapshot;
  }
}
