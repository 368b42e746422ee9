import { createHash } from 'node:crypto';
import type { IndexEntry } from '../../protocol/objects';
import type { Primary } from '../../protocol/primaries';
import type { Info, State } from '../../protocol/state';
import { NotKeptError, RefusedError } from '../errors';
import type { Reader } from '../session';
import { canName, type ChangedTables, readRows, readTable } from '../snapshot/read-table';
import { type Row, type Rows, type Table, tableId, tablesOf } from '../snapshot/tables';
import { wholeQueriesOf, type WholeQuery } from '../snapshot/whole-answers';
import { ChangedRows } from './changed-rows';
import type { Line } from './format';
import { IndexedObjects } from './indexed-objects';

const ROWS_PER_LINE = 200;
const BODIES_PER_LINE = 10;
/** Weighing a cache serialises a sample of it, so it is repeated when the state shows that the weight has moved. */
const WEIGH_AGAIN = { growth: 0.25, drift: 0.1, driftMs: 60_000, ms: 600_000 };
const COUNT_AGAIN_MS = 10_000;

/** Up to this size, asking for some rows saves nothing over asking for all. */
const SMALL_TABLE = 40;
/** Readings of up to so many rows go out together, and so wake the operator once. Larger ones are held one at a time. */
const SMALL_READING = 500;
/** A primary enters these without an entry in the history. */
const BUSY_PHASES = ['queued', 'running'];

interface Written {
  digests: Map<string, string>;
  /** The primaries whose rows will change without an entry in the history. */
  unsettled: Primary[];
  /** For an index. */
  filed?: IndexedObjects;
}

/** Turns successive readings of an operator into frames. Of a large table it reads the rows that the history names. */
export class FrameMaker {
  private readonly written = new Map<string, Written>();
  private readonly weighed = new Map<string, { at: number; size: number; bytes: number }>();
  private lastFrameAt = 0;
  private counted = { mark: '', at: 0 };
  private instance?: string;
  private latestHistory = 0;
  private lost = 0;
  /** Since the last frame, and in the one before, since a notice may come after its entry. */
  private news = new ChangedRows();
  private earlierNews = new ChangedRows();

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
    // Notices lag. The rules would take a table that is older than the history beside it for a fault.
    changed.add(this.news.change);
    this.news.hasGap ||= !['events', 'reconciles'].every((each) => info.capabilities.includes(each));
    const readings = await Promise.all(
      tablesOf(state).map(async ({ table, size }) => {
        const keys = await this.changedKeys(table, size, changed, state);
        const isDue = keys === 'all' || keys.length > 0;
        const read = () =>
          keys === 'all' ? readTable(this.reader, table) : readRows(this.reader, table, keys);
        const isSmall = (keys === 'all' ? size : keys.length) <= SMALL_READING;
        return {
          table,
          keys,
          early: isDue && isSmall ? await read() : undefined,
          late: isDue && !isSmall ? read : undefined,
        };
      }),
    );
    for (const { table, keys, early, late } of readings) {
      const rows = early ?? (await late?.());
      if (rows) yield* this.rows(table, keys, rows);
    }
    [this.earlierNews, this.news] = [this.news, new ChangedRows()];
    yield* this.wholeAnswers(info, state, whole || changed.all);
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
      this.news.add({ items }, this.latestHistory);
      this.news.hasGap ||= lost > this.lost;
      this.lost = lost;
      yield { type: 'history', items, lost };
      this.latestHistory = items.at(-1)?.seq ?? this.latestHistory;
      if (!more || items.length === 0 || this.latestHistory >= until) return;
    }
  }

  /** While none is refused and none is of a new kind, only the counts of requests move. */
  private requestsAreDue({ now, tallies }: State, all: boolean): boolean {
    const { requestKinds, forbiddenKinds, requestsComplete } = tallies ?? {};
    const mark = [requestKinds, forbiddenKinds, requestsComplete].join();
    const isDue =
      all || forbiddenKinds !== 0 || mark !== this.counted.mark || now - this.counted.at >= COUNT_AGAIN_MS;
    if (isDue) this.counted = { mark, at: now };
    return isDue;
  }

  private async *wholeAnswers(info: Info, state: State, all: boolean): AsyncGenerator<Line> {
    for (const asked of wholeQueriesOf(info, state)) {
      if (asked.route === 'requests' && !this.requestsAreDue(state, all)) continue;
      if (asked.route === 'memory' && !this.weighingIsDue(asked.query.source, state)) continue;
      // Taking stacks stops the operator, which a run that has only just begun is not worth.
      if (asked.route === 'stacks' && !all && !this.hasLastingRun(asked.query.controller))
        yield { type: 'answer', ...asked, answer: { items: [] } };
      else yield* this.wholeAnswer(asked);
    }
    this.lastFrameAt = state.now;
  }

  /** Whether a run that was in progress in the last frame still is. */
  private hasLastingRun(controller: string): boolean {
    const { unsettled = [] } = this.written.get(tableId({ route: 'primaries', controller })) ?? {};
    return unsettled.some(
      ({ phase, runningSince = 0 }) => phase === 'running' && runningSince <= this.lastFrameAt,
    );
  }

  private weighingIsDue(source: string, { now, sources }: State): boolean {
    const { size = 0, approximateBytes: bytes = NaN } = sources.find(({ id }) => id === source) ?? {};
    const last = this.weighed.get(source);
    const isNear = (value: number, earlier: number, share: number) =>
      Math.abs(value - earlier) <= earlier * share;
    const holds =
      last &&
      isNear(size, last.size, WEIGH_AGAIN.growth) &&
      now - last.at < (isNear(bytes, last.bytes, WEIGH_AGAIN.drift) ? WEIGH_AGAIN.ms : WEIGH_AGAIN.driftMs);
    if (!holds) this.weighed.set(source, { at: now, size, bytes });
    return !holds;
  }

  private async *wholeAnswer(asked: WholeQuery): AsyncGenerator<Line> {
    try {
      yield { type: 'answer', ...asked, answer: await this.reader.read(asked.route, asked.query) } as Line;
    } catch (error) {
      // A frame is of use without it.
      if (!(error instanceof RefusedError || error instanceof NotKeptError)) throw error;
    }
  }

  private async changedKeys(
    table: Table,
    size: number,
    changed: ChangedTables,
    state: State,
  ): Promise<string[] | 'all'> {
    const { news } = this;
    const written = this.written.get(tableId(table));
    if (!written || changed.all || (size > SMALL_TABLE && news.hasGap)) return 'all';
    if (table.route === 'objects' && table.layer === 'temporary')
      return size + written.digests.size > 0 && changed.has(table, state) ? 'all' : [];
    // Without a change of its own, a source's index follows only the primaries that come or go.
    if (size <= SMALL_TABLE && table.route === 'index' && !changed.names(table.source) && !news.hasGap)
      return news.primariesThatCameOrWent(state, table.source).length > 0 ? 'all' : [];
    if (size <= SMALL_TABLE)
      return changed.has(table, state) || (table.route !== 'index' && size !== written.digests.size)
        ? 'all'
        : [];
    let keys: string[];
    if (table.route === 'primaries') {
      keys = [...news.primariesIn(state, table.controller), ...written.unsettled.map(({ key }) => key)];
      const { phases } = state.controllers.find(({ name }) => name === table.controller)!;
      for (const phase of BUSY_PHASES.filter((each) => phases[each]))
        keys = keys.concat([...((await readTable(this.reader, table, { phase }))?.keys() ?? [])]);
    } else {
      // An external source has no events, and neither has one whose handler is held up.
      const { source } = table;
      if (changed.names(source) && !news.mentions(source) && !this.earlierNews.mentions(source)) return 'all';
      if (table.route === 'index') return this.changedValues(table, size, written, state);
      keys = news.objectsOf(source);
    }
    if (keys.length === 0 && size !== written.digests.size) return 'all';
    keys = [...new Set(keys)];
    return keys.length > size / 2 ? 'all' : keys;
  }

  /** Asks where the objects that have had events are filed now. Most updates leave an index as it was. */
  private async changedValues(
    table: Table & { route: 'index' },
    size: number,
    { filed }: Written,
    state: State,
  ): Promise<string[] | 'all'> {
    const { source, index } = table;
    const { kind } =
      state.sources.find(({ id }) => id === source)?.indexes.find(({ name }) => name === index) ?? {};
    const resized = this.news.cameOrWent(source);
    const objects = kind === 'builtin' ? [...resized] : this.news.objectsOf(source);
    if (objects.length > size / 2) return 'all';
    const now = (await readRows(this.reader, table, objects, 'object')) as
      Map<string, IndexEntry> | undefined;
    if (!now || !filed) return 'all';
    const values = new Set([
      ...objects.flatMap((key) => filed.changedBy(key, now.get(key)?.members ?? [], resized.has(key))),
      // A primary that comes or goes changes whether its entry is `missing`.
      ...(kind === 'primary' ? this.news.primariesThatCameOrWent(state, source) : []),
    ]);
    return [...values].every(canName) ? [...values] : 'all';
  }

  private async *rows(table: Table, keys: string[] | 'all', rows: Rows): AsyncGenerator<Line> {
    const before = this.written.get(tableId(table));
    const digests = before?.digests ?? new Map<string, string>();
    const unsettled =
      table.route === 'primaries' ? ([...rows.values()] as Primary[]).filter(isUnsettled) : [];
    const filed = table.route === 'index' ? (before?.filed ?? new IndexedObjects()) : undefined;
    this.written.set(tableId(table), { digests, filed, unsettled });
    const remove = (keys === 'all' ? [...digests.keys()] : keys).filter(
      (key) => !rows.has(key) && digests.delete(key),
    );
    const put = [...rows.values()].filter((row) => {
      const [last, digest] = [
        digests.get(row.key),
        createHash('sha1').update(JSON.stringify(row)).digest('base64'),
      ];
      digests.set(row.key, digest);
      return digest !== last;
    });
    for (const value of remove) filed?.remove(value);
    for (const row of put) filed?.put(row as IndexEntry);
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

/** The time of the next run is set a moment after the last has entered the history. */
function isUnsettled({ phase, rescheduled, nextRunAt }: Primary): boolean {
  return BUSY_PHASES.includes(phase) || (nextRunAt === undefined && (phase === 'retrying' || !!rescheduled));
}
