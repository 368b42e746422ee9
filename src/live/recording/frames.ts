import { createHash } from 'node:crypto';
import type { State } from '../../protocol/state';
import { NotKeptError, RefusedError } from '../errors';
import type { Reader } from '../session';
import { type ChangedTables, readTable } from '../snapshot/read-table';
import { type Row, type Table, tableId, tablesOf } from '../snapshot/tables';
import { wholeId, wholeQueriesOf, type WholeQuery } from '../snapshot/whole-answers';
import type { Line } from './format';

const ROWS_PER_LINE = 200;
const BODIES_PER_LINE = 10;
/** Weighing a cache serialises a sample of it, and its weight changes slowly unless its size does. */
const WEIGH_AGAIN = { ms: 60_000, growth: 0.25 };

/** Turns successive readings of an operator into frames. It remembers a digest of each row, not the row. */
export class FrameMaker {
  private readonly written = new Map<string, Map<string, string>>();
  private readonly weighed = new Map<string, { at: number; size: number }>();
  private instance?: string;
  private latestHistory = 0;

  constructor(
    private readonly reader: Reader,
    private readonly bodies: boolean,
  ) {}

  /** Makes the next frame a whole one, as it must be after a frame that could not be finished. */
  restart(): void {
    this.instance = undefined;
  }

  /** All of a frame but its `commit`. */
  async *frame(changed: ChangedTables): AsyncGenerator<Line> {
    const [info, state] = [await this.reader.read('info', {}), await this.reader.read('state', {})];
    const whole = info.instance !== this.instance;
    if (whole) {
      this.written.clear();
      this.weighed.clear();
      [this.instance, this.latestHistory] = [info.instance, 0];
    }
    yield { type: 'begin', info, state, whole };
    yield* this.history();
    for (const { table } of tablesOf(state)) {
      if (changed.has(table, state) || !this.written.has(tableId(table))) yield* this.rows(table);
    }
    for (const asked of wholeQueriesOf(info, state)) yield* this.wholeAnswer(asked, state);
  }

  /** The entries that no earlier line holds. */
  async *history(): AsyncGenerator<Line> {
    // A busy operator never stops adding entries, so stop at those that it had when asked.
    let until: number | undefined;
    for (;;) {
      const { items, lost, latest, more } = await this.reader.read('history', {
        after: this.latestHistory,
        limit: ROWS_PER_LINE,
      });
      until ??= latest;
      yield { type: 'history', items, lost };
      this.latestHistory = items.at(-1)?.seq ?? this.latestHistory;
      if (!more || items.length === 0 || this.latestHistory >= until) return;
    }
  }

  private async *wholeAnswer(asked: WholeQuery, { now, sources }: State): AsyncGenerator<Line> {
    const id = wholeId(asked);
    if (asked.route === 'memory') {
      const size = sources.find((source) => source.id === asked.query.source)?.size ?? 0;
      const last = this.weighed.get(id);
      if (
        last &&
        now - last.at < WEIGH_AGAIN.ms &&
        Math.abs(size - last.size) <= last.size * WEIGH_AGAIN.growth
      )
        return;
      this.weighed.set(id, { at: now, size });
    }
    try {
      yield { type: 'answer', ...asked, answer: await this.reader.read(asked.route, asked.query) } as Line;
    } catch (error) {
      // A frame is of use without it.
      if (!(error instanceof RefusedError || error instanceof NotKeptError)) throw error;
    }
  }

  private async *rows(table: Table): AsyncGenerator<Line> {
    const rows = await readTable(this.reader, table);
    if (!rows) return;
    const before = this.written.get(tableId(table));
    const digests = new Map(
      [...rows].map(([key, row]) => [key, createHash('sha1').update(JSON.stringify(row)).digest('base64')]),
    );
    this.written.set(tableId(table), digests);
    const put = [...rows.values()].filter(({ key }) => digests.get(key) !== before?.get(key));
    const remove = [...(before?.keys() ?? [])].filter((key) => !rows.has(key));
    if (before && put.length + remove.length === 0) return;
    const withBodies = this.bodies && table.route === 'objects';
    do {
      const part: Row[] = put.splice(0, withBodies ? BODIES_PER_LINE : ROWS_PER_LINE);
      const bodies = withBodies
        ? await Promise.all(
            part.map(({ key }) =>
              this.reader.read('object', { source: table.source, layer: table.layer, key }),
            ),
          )
        : [];
      const filled = part.map((row, index) => ({ ...row, body: bodies[index]?.body }));
      yield { type: 'rows', table, put: filled, remove: remove.splice(0), more: put.length > 0 || undefined };
    } while (put.length > 0);
  }
}
