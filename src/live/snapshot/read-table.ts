import { MAX_LIMIT } from '../../protocol/routes';
import { RefusedError } from '../errors';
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
    if (error instanceof RefusedError) return undefined;
    throw error;
  }
}

/** Remembers which tables changed since they were last read. */
export class ChangedTables {
  private all = true;
  private readonly sources = new Set<string>();
  private readonly controllers = new Set<string>();

  add({ all, sources, controllers }: Change): void {
    this.all ||= all;
    for (const source of sources) this.sources.add(source);
    for (const controller of controllers) this.controllers.add(controller);
  }

  has(table: Table): boolean {
    if (this.all) return true;
    if (table.route === 'primaries') return this.controllers.has(table.controller);
    // Whether an index entry is `missing` depends on the primaries too.
    return this.sources.has(table.source) || (table.route === 'index' && this.controllers.size > 0);
  }

  /** Gives what changed so far, and starts afresh. */
  take(): ChangedTables {
    const taken = new ChangedTables();
    taken.all = this.all;
    taken.add({ all: false, sources: [...this.sources], controllers: [...this.controllers], history: false });
    this.all = false;
    this.sources.clear();
    this.controllers.clear();
    return taken;
  }
}
