import assert from 'node:assert/strict';
import { mock } from 'node:test';
import fc from 'fast-check';
import { FrameMaker } from '../../../src/live/recording/frames';
import { SharedHistory } from '../../../src/live/recording/shared-history';
import type { Change, Reader } from '../../../src/live/session';
import { ChangedTables } from '../../../src/live/snapshot/read-table';
import { Snapshot } from '../../../src/live/snapshot/snapshot';
import { type Rows, type Table, tableId } from '../../../src/live/snapshot/tables';
import { groupsOf } from '../../../src/model/groups';
import type { HistoryEntry } from '../../../src/protocol/history';
import type { Primary } from '../../../src/protocol/primaries';
import type { Info, State } from '../../../src/protocol/state';

const SIZE = 100;
const OBJECTS: Table = { route: 'objects', source: 'shops', layer: 'store' };
const INDEX: Table = { route: 'index', source: 'shops', index: 'by-street' };
const PRIMARIES: Table = { route: 'primaries', controller: 'shop' };

/** A fake operator, whose every step is chosen, with a recorder that follows it. */
class FakeOperator {
  readonly objects: Rows = new Map();
  readonly streets = new Map<string, string>();
  readonly primaries = new Map<string, Primary>();
  readonly recorded = new Map<string, Rows>();
  readonly recordedHistory: HistoryEntry[] = [];
  readonly given = { rows: 0, entries: 0, changes: 0 };
  entries: HistoryEntry[] = [];
  readonly reader = new SharedHistory({ read: (route, query) => this.answer(route, query) } as Reader);
  private readonly maker = new FrameMaker(this.reader, false);
  private readonly changed = new ChangedTables();
  private readonly lagging: Change[] = [];
  private seq = 0;

  /** With `noticesLag`, word of what the history tells comes only after the next frame has begun. */
  constructor(
    size = SIZE,
    private readonly noticesLag = false,
  ) {
    for (let index = 0; index < size; index++) this.put(`s${index}`);
  }

  put(key: string): void {
    const action = this.objects.has(key) ? 'update' : 'add';
    const resourceVersion = String(this.seq);
    if (action === 'add') this.streets.set(key, `street ${this.seq % 30}`);
    this.objects.set(key, { source: 'shops', key, name: key, resourceVersion });
    this.primaries.set(key, { controller: 'shop', key, cached: true, phase: 'idle', resourceVersion });
    this.add({ type: 'event', source: 'shops', key, action, fate: 'filtered', changes: [{ path: '/spec' }] });
  }

  move(key: string): void {
    this.put(key);
    this.streets.set(key, `street ${this.seq % 35}`);
  }

  get index(): Rows {
    const streets = groupsOf([...this.streets].sort(), ([, street]) => street);
    return new Map(
      streets.map((all) => [
        all[0][1],
        { key: all[0][1], count: all.length, members: all.map(([key]) => key) },
      ]),
    );
  }

  remove(key: string): void {
    if (!this.objects.delete(key)) return;
    this.primaries.delete(key);
    this.streets.delete(key);
    this.add({ type: 'event', source: 'shops', key, action: 'delete', fate: 'filtered' });
  }

  /** As a timer does, without an entry in the history. */
  start(key: string): void {
    this.update(key, { phase: 'running' });
    this.changed.add({ all: false, sources: [], controllers: ['shop'], history: false });
  }

  finish(key: string): void {
    this.update(key, { phase: 'idle', lastRunAt: this.seq });
    this.add({ type: 'reconcile', controller: 'shop', primary: key, writes: [], lookups: [], causes: [] });
  }

  /** A change whose entry is dropped before it is read. */
  overflow(key: string): void {
    this.put(key);
    this.entries = [];
    this.put('last');
  }

  async frame(): Promise<void> {
    const noticed = this.changed.take();
    for (const change of this.lagging.splice(0)) this.changed.add(change);
    for await (const line of this.maker.frame(noticed)) {
      if (line.type === 'history') this.recordedHistory.push(...line.items);
      if (line.type !== 'rows') continue;
      const rows = this.recorded.get(tableId(line.table)) ?? new Map();
      this.recorded.set(tableId(line.table), rows);
      for (const row of line.put) rows.set((row as Primary).key, JSON.parse(JSON.stringify(row)));
      for (const key of line.remove) assert.ok(rows.delete(key));
    }
  }

  private update(key: string, fields: Partial<Primary>): void {
    const primary = this.primaries.get(key);
    if (primary) this.primaries.set(key, { ...primary, ...fields });
  }

  private add(entry: object & { type: string; [field: string]: unknown }): void {
    this.entries.push({ seq: ++this.seq, at: 0, ...entry } as HistoryEntry);
    const [sources, controllers] = entry.type === 'event' ? [['shops'], []] : [[], ['shop']];
    const change = { all: false, sources, controllers, history: true };
    if (this.noticesLag) this.lagging.push(change);
    else this.changed.add(change);
  }

  private readonly answer: Reader['read'] = async (route, query) => {
    const running = [...this.primaries.values()].filter(({ phase }) => phase === 'running').length;
    const phases = { running, idle: this.primaries.size - running };
    const state = {
      now: 0,
      controllers: [{ name: 'shop', phases, inputs: [{ role: 'primary', source: 'shops' }] }],
      sources: [
        {
          id: 'shops',
          size: this.objects.size,
          indexes: [{ name: 'by-street', kind: 'custom', status: 'used' }],
        },
      ],
    };
    const info = { instance: 'one', capabilities: ['events', 'reconciles'] };
    const snapshot = new Snapshot(info as Info, state as unknown as State, '');
    snapshot.tables.set(tableId(OBJECTS), this.objects).set(tableId(PRIMARIES), this.primaries);
    snapshot.tables.set(tableId(INDEX), this.index);
    snapshot.history = { entries: this.entries, lost: 0 };
    const answer = await snapshot.read(route, query);
    const { items = [] } = answer as { items?: object[] };
    this.given[route === 'history' ? 'entries' : 'rows'] += items.length;
    this.given.changes += items.filter((item) => 'changes' in item).length;
    return answer;
  };
}

describe("a recording's frames (a fake operator)", () => {
  for (const size of [5, SIZE])
    it(`hold what an operator of ${size} objects holds, after any steps, also when notices lag`, () => {
      const step = fc.tuple(
        fc.constantFrom('put', 'move', 'remove', 'start', 'finish', 'overflow', 'frame', 'frame'),
        fc.integer({ min: size - 5, max: size + 3 }),
      );
      const steps = fc.array(step, { minLength: 10, maxLength: 40 });
      const property = fc.asyncProperty(steps, fc.boolean(), async (chosen, noticesLag) => {
        const operator = new FakeOperator(size, noticesLag);
        for (const [name, index] of [['frame', 0], ...chosen, ['frame', 0]] as const) {
          await operator[name](`s${index}`);
          if (name !== 'frame') continue;
          assert.deepEqual(operator.recorded.get(tableId(OBJECTS)), operator.objects);
          assert.deepEqual(operator.recorded.get(tableId(PRIMARIES)), operator.primaries);
          assert.deepEqual(operator.recorded.get(tableId(INDEX)), operator.index);
        }
      });
      return fc.assert(property, { seed: 1, numRuns: 60 });
    });

  it('read the rows that changed, and each entry once though the rules read it too', async () => {
    const operator = new FakeOperator();
    await operator.frame();
    Object.assign(operator.given, { rows: 0, entries: 0 });
    operator.put('s1');
    operator.finish('s2');
    assert.equal((await operator.reader.read('history', { after: SIZE, brief: true })).items.length, 2);
    await operator.frame();
    assert.deepEqual([operator.given.rows, operator.given.entries], [4, 2]);
    operator.given.rows = 0;
    operator.move('s3');
    await operator.frame();
    // The object, its primary, where it is filed, and the two entries.
    assert.equal(operator.given.rows, 5);
    assert.equal(operator.recordedHistory.length, SIZE + 3);
  });

  it("leave out a busy operator's changes, but for those that the rules asked for", async () => {
    const operator = new FakeOperator();
    for (let round = 0; round < 10; round++) {
      await operator.frame();
      for (let index = 0; index < SIZE; index++) operator.put(`s${index}`);
    }
    await operator.reader.read('history', { after: 10 * SIZE, brief: true });
    await operator.reader.read('history', { key: 's7', limit: 1 });
    await operator.frame();
    const withChanges = (entries: HistoryEntry[]) =>
      entries.flatMap((entry) => (entry.type === 'event' && entry.changes ? [entry.key] : []));
    assert.equal(withChanges(operator.recordedHistory.slice(0, 3 * SIZE)).length, 3 * SIZE);
    assert.deepEqual(withChanges(operator.recordedHistory.slice(-SIZE)), ['s7']);
  });
});

describe('what a recording spares a busy operator (a fake one)', () => {
  afterEach(() => mock.restoreAll());

  it('reads no changes during a flood, however long, and all of them once it is calm', async () => {
    let [clock, latest] = [0, 0];
    mock.method(performance, 'now', () => clock);
    const read = async (route: string, { after, brief }: { after: number; brief: boolean }) => {
      if (route === 'state') return { now: clock, tallies: { history: latest, lost: 0 } };
      const update = { type: 'event', action: 'update', changes: brief ? undefined : [] };
      const items = Array.from({ length: latest - after }, (_, at) => ({ ...update, seq: after + at + 1 }));
      return { items, latest, lost: 0, more: false };
    };
    const reader = new SharedHistory({ read } as Reader);
    const wholeOf = async (seconds: number, each: number) => {
      let whole = 0;
      for (let second = 0; second < seconds; second++) {
        [clock, latest] = [clock + 1000, latest + each];
        await reader.read('state', {});
        const { items } = await reader.read('history', { after: latest - each });
        whole += items.filter((item) => item.type === 'event' && item.changes).length;
      }
      return whole;
    };
    assert.equal(await wholeOf(5, 50), 250);
    await wholeOf(10, 50);
    assert.equal(await wholeOf(200, 50), 0);
    assert.equal(await wholeOf(10, 1), 10);
  });

  it('takes stacks from the second frame of a run, and weighs a cache again when its bytes have moved', async () => {
    const operator = { now: 0, running: 0, runningSince: 0, approximateBytes: 1000 };
    const asked: string[] = [];
    const read = async (route: string) => {
      const { now, running, runningSince, approximateBytes } = operator;
      if (route === 'stacks' || route === 'memory') asked.push(route);
      if (route === 'info') return { instance: 'one', capabilities: ['stacks', 'memory'] };
      if (route === 'primaries')
        return { items: running ? [{ key: 'a', phase: 'running', runningSince }] : [] };
      if (route !== 'state') return { items: [], lost: 0, latest: 0 };
      const controllers = [{ name: 'shop', phases: { running }, inputs: [] }];
      return { now, controllers, sources: [{ id: 'shops', size: 1, approximateBytes, indexes: [] }] };
    };
    const [maker, changed] = [new FrameMaker({ read } as Reader, false), new ChangedTables()];
    const frame = async (changes: Partial<typeof operator>) => {
      Object.assign(operator, changes);
      if (changes.runningSince)
        changed.add({ all: false, sources: [], controllers: ['shop'], history: false });
      for await (const line of maker.frame(changed.take())) assert.ok(line.type);
      return asked.splice(0);
    };
    assert.deepEqual(await frame({}), ['memory']);
    assert.deepEqual(await frame({ now: 99_000, running: 1, runningSince: 98_990 }), []);
    assert.deepEqual(await frame({ now: 100_000, runningSince: 99_990 }), [], 'It is another run.');
    assert.deepEqual(await frame({ now: 101_000 }), ['stacks']);
    assert.deepEqual(await frame({ now: 102_000, running: 0, approximateBytes: 1200 }), ['memory']);
  });

  it("reads a quiet source's primary index again when a primary comes or goes, not when one is updated", async () => {
    const [entries, asked]: [object[], string[]] = [[], []];
    const inputs = [
      { role: 'primary', source: 'shops' },
      { role: 'secondary', source: 'signs' },
    ];
    const signs = { id: 'signs', size: 1, indexes: [{ name: 'owners', kind: 'primary', status: 'used' }] };
    const state = {
      now: 0,
      controllers: [{ name: 'shop', phases: {}, inputs }],
      sources: [{ id: 'shops', size: 1, indexes: [] }, signs],
    };
    const read = async (route: string, { after }: { after: number }) => {
      asked.push(route);
      if (route === 'info') return { instance: 'one', capabilities: ['events', 'reconciles'] };
      return route === 'state' ? state : { items: route === 'history' ? entries.slice(after) : [], lost: 0 };
    };
    const [maker, changed] = [new FrameMaker({ read } as Reader, false), new ChangedTables()];
    const readsIndexAfter = async (action: string) => {
      entries.push({ seq: entries.length + 1, type: 'event', source: 'shops', key: 'a', action });
      changed.add({ all: false, sources: ['shops'], controllers: [], history: true });
      for await (const line of maker.frame(changed.take())) assert.ok(line.type);
      return asked.splice(0).includes('index');
    };
    const reads = [];
    for (const action of ['add', 'update', 'delete', 'update']) reads.push(await readsIndexAfter(action));
    assert.deepEqual(reads, [true, false, true, false]);
  });
});
