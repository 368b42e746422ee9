import { MAX_LIMIT } from '../../protocol/routes';
import type { State } from '../../protocol/state';
import { isPassing, RefusedError } from '../errors';
import { both, EVERYTHING, NOTHING } from '../listeners';
import { outdates } from '../outdating';
import { allItems } from '../paging';
import type { Change, Reader } from '../session';
import type { Rows, Table } from './tables';

/** Reads a whole table. Undefined when the probe no longer has it, as happens when a source is deregistered. */
export async function readTable(reader: Reader, table: Table): Promise<Rows | undefined> {
  const { route, ...query } = table;
  try {
    const rows = await allItems(
      reader,
      route,
      route === 'index' ? { ...query, members: MAX_LIMIT, limit: 500 } : query,
    );
    return new Map(rows.map((row) => [row.key, row]));
  } catch (error) {
    if (error instanceof RefusedError && !isPassing(error)) return undefined;
    throw error;
  }
}

/** Remembers which tables changed since they were last read. */
export class ChangedTables {
  constructor(private changed: Change = EVERYTHING) {}

  add(change: Change): void {
    this.changed = both(this.changed, change);
  }

  has(table: Table, state: State): boolean {
    return outdates(this.changed, state, table.route, table);
  }

  /** Gives what changed so far, and starts afresh. */
  take(): ChangedTables {
    const taken = new ChangedTables(this.changed);
    this.changed = NOTHING;
    return taken;
  }
}
