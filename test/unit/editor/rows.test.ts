// A fake operator gives the states that the example cannot: cleanup, polling, parts that are unavailable, and Go.
import assert from 'node:assert/strict';
import { mock } from 'node:test';
import { Reads } from '../../../src/editor/explorer/reads';
import { failureDetail } from '../../../src/editor/explorer/rows/failure';
import { operatorRow } from '../../../src/editor/explorer/rows/operator';
import { type Row, tooltipOf } from '../../../src/editor/tree/row';
import { NotKeptError } from '../../../src/live/errors';
import { VerdictTracker } from '../../../src/live/verdicts';

const source = (id: string, more = {}) => ({
  id,
  name: id,
  kind: 'informer',
  type: { kind: id, namespaced: false },
  size: 0,
  informers: [{ synced: true }],
  indexes: [],
  ...more,
});
const controller = (more = {}) => ({
  name: 'workloads',
  type: { kind: 'Workload', namespaced: false },
  running: true,
  phases: { idle: 1 },
  inputs: [
    { source: 'Workload', role: 'primary' },
    { source: 'Role', role: 'secondary' },
  ],
  ...more,
});
const page = (...items) => ({ total: items.length, items });

const info = {
  instance: 'one',
  name: 'operator',
  process: { pid: 1 },
  probe: {},
  capabilities: ['reconciles'],
};

async function topRow(state, answers = {}, more = {}, scope = {}): Promise<Row> {
  const session = {
    id: 'id',
    info,
    state: { now: 1000, controllers: [controller()], ...state },
    status: { kind: 'live' },
    ...more,
  };
  const reader = { read: async (route, query) => answers[route]?.(query) ?? page() };
  const verdicts = new VerdictTracker({ ...session, ...reader } as never).at(info as never, session.state);
  const plain = {
    drawn: { ranks: new Map() },
    filter: {},
    findings: [],
    now: session.state.now,
  };
  return operatorRow({ session, reader, verdicts, ...plain, ...scope } as never);
}

async function flatten(row: Row, depth = 0): Promise<{ row: Row; depth: number }[]> {
  const children = await Promise.all(
    ((await row.children?.(1)) ?? []).map((each) => flatten(each, depth + 1)),
  );
  return [{ row, depth }, ...children.flat()];
}

async function outline(...args: Parameters<typeof topRow>): Promise<string> {
  return (await flatten(await topRow(...args)))
    .map(({ row, depth }) => ' '.repeat(depth) + [row.label, row.description].filter(Boolean).join(' | '))
    .join('\n');
}

/** Answers for these primaries, by phase as a probe would. */
function listing(...items) {
  const all = items.map((item) => ({ key: 'hi', cached: true, phase: 'idle', ...item }));
  const phases = Object.fromEntries(
    all.map(({ phase }) => [phase, all.filter((each) => each.phase === phase).length]),
  );
  const primaries = ({ phase }) => page(...all.filter((each) => each.phase === (phase ?? each.phase)));
  return { phases, primaries };
}

function withPrimaries(declared, ...items) {
  const { phases, primaries } = listing(...items);
  return outline({ controllers: [controller({ phases, ...declared })], sources: [] }, { primaries });
}

describe("The sidebar's rows", () => {
  it('tell an index that is not used from one that is empty or unreadable', async () => {
    const withIndex = (index) =>
      outline({ sources: [source('Role', { indexes: [{ name: 'p', kind: 'primary', ...index }] })] });
    assert.match(await withIndex({ status: 'notUsed' }), /Primary → secondary \| not used\n/);
    assert.match(await withIndex({ status: 'used', size: 0 }), /Primary → secondary \| empty\n/);
    assert.match(await withIndex({ status: 'unavailable' }), /Primary → secondary \| unavailable\n/);
  });

  it('leave out what a Go operator lacks', async () => {
    const text = await outline(
      {
        framework: { name: 'controller-runtime', version: '0.22.0' },
        sources: [source('Workload'), source('Node')],
      },
      { primaries: () => page({ key: 'hi', cached: true, phase: 'queued' }) },
    );
    assert.match(text, /^operator \| live · controller-runtime 0.22.0/);
    assert.match(text, /hi \| working: queued\n +Caches\n[^]*\n Other caches\n +Node/);
    assert.doesNotMatch(text, /Just written|secondary|workflow/);
  });

  it('suggest the primary that a key of the wrong scope meant, and not for one that is merely gone', async () => {
    const entries = ['hi/hi', 'gone'].map((key) => ({ key, count: 1, members: ['hi/admin'], missing: true }));
    const text = await outline(
      { sources: [source('Role', { indexes: [{ name: 'p', kind: 'primary', status: 'used', size: 2 }] })] },
      {
        index: ({ by }) => (by === 'value' ? page(...entries) : page()),
        objects: ({ name }) => name && page({ key: name }),
      },
    );
    assert.match(text, /hi\/hi \| no such primary; did you mean hi\?\n/);
    assert.match(text, /gone \| no such primary\n/);
  });

  it('show a polling source, and name what is unavailable', async () => {
    const polling = {
      kind: 'polling',
      polling: { periodMs: 5000, healthy: false },
      informers: [],
      size: 1,
      unavailable: [{ what: 'filters', reason: '' }],
    };
    const text = await outline(
      { sources: [source('Role', polling)] },
      { objects: () => page({ key: 'hi/7', name: '7', primary: 'hi' }) },
    );
    assert.match(
      text,
      /Role \| retrying: the last poll failed · 1 · polled every 5 s\n +Objects \| 1\n +7 \| for hi\n +filters \| unavailable/,
    );
  });

  it("give a failing primary's count and error", async () => {
    const refusal = {
      type: 'K',
      code: 409,
      message: 'Failure executing: POST. Message: roles "a" already exists. Received status: Status(…).',
    };
    const text = await withPrimaries(
      { maxAttempts: 5 },
      {
        phase: 'retrying',
        attempt: 3,
        failures: { count: 3, since: -5000 },
        nextRunAt: 5000,
        lastError: { type: 'Outer', causes: [refusal] },
      },
    );
    assert.match(text, /\n 1 failing\n +hi \| 3× 409 roles "a" already exists\n +Last error/);
  });

  it('give the status of a refusal that a Go error wraps', async () => {
    const causes = [{ type: '*errors.StatusError', code: 403, message: 'forbidden' }];
    const lastError = { type: '*fmt.wrapError', message: 'failed to patch: forbidden', causes };
    const text = await withPrimaries(
      {},
      { phase: 'retrying', failures: { count: 9, since: -5000 }, lastError },
    );
    assert.match(text, /hi \| 9× 403 failed to patch: forbidden\n/);
  });

  it("give a refusal once in a hover, without fabric8's dump of it", () => {
    const request = 'Failure executing: POST at: https://k/roles. Message: roles "a" already exists.';
    const refusal = { type: 'K', message: `${request} Received status: Status(apiVersion=v1, code=409).` };
    assert.equal(
      failureDetail({ type: 'Outer', causes: [refusal, refusal] }),
      `Outer\nCaused by K: ${request}`,
    );
  });

  it('show cleanup above reconcile, with every condition', async () => {
    const code = { className: 'a.B$Gone' };
    const nodes = [
      {
        name: 'role',
        dependsOn: [],
        conditions: { activation: code, precondition: code, ready: code, delete: code },
      },
    ];
    const runs = [
      {
        workflow: 'managed',
        kind: 'reconcile',
        at: 1,
        nodes: [{ name: 'other', state: 'inactive', conditions: {} }],
      },
      {
        workflow: 'managed',
        kind: 'cleanup',
        at: 2,
        nodes: [
          { name: 'role', state: 'deleting', conditions: { activation: true, delete: false } },
          { name: 'other', state: 'waiting', waitingFor: ['role'], conditions: {} },
        ],
      },
    ];
    const text = await withPrimaries(
      { workflows: [{ id: 'managed', nodes }] },
      { runs, deletionTimestamp: 'now' },
    );
    assert.deepEqual(text.slice(text.indexOf('hi |'), text.indexOf('\n  Caches')).split(/\n */), [
      'hi | waiting: role not deleted · deleting',
      'Cleanup',
      'role | not deleted yet',
      'Activation condition | true · B$Gone',
      'Reconcile precondition | not evaluated · B$Gone',
      'Ready postcondition | not evaluated · B$Gone',
      'Delete postcondition | false · B$Gone',
      'other | waiting for role',
      'Reconcile',
      'other | inactive',
    ]);
  });

  it('put the failing primaries of a long list in reach', async () => {
    const primaries = ({ phase, deleting }) =>
      phase || deleting
        ? page({ key: 'z', cached: true, phase: 'failed' })
        : { ...page({ key: 'a', cached: true, phase: 'idle', lastRunAt: 0 }), total: 5000, next: 'a' };
    const text = await outline(
      { controllers: [controller({ phases: { idle: 4999, failed: 1 } })], sources: [] },
      { primaries },
    );
    assert.match(
      text,
      /1 failing\n +z \| no retry left\n[^]*Primaries \| 4,999 more\n +a \| settled\n +Show more \| 4,998 left/,
    );
  });

  it('begin a long list with those that a workflow holds up, whatever their names', async () => {
    const idle = { cached: true, phase: 'idle', lastRunAt: 0 };
    const nodes = [{ name: 'db', state: 'notReady', conditions: {} }];
    const held = { ...idle, key: 'z', runs: [{ workflow: 'w', kind: 'reconcile', at: 0, nodes }] };
    const workflows = [{ id: 'w', nodes: [{ name: 'db', dependsOn: [], conditions: {} }] }];
    const text = await outline(
      { controllers: [controller({ phases: { idle: 5000 }, workflows })], sources: [] },
      {
        nodes: () => page({ node: 'db', states: { ready: 4999, notReady: 1 } }),
        primaries: ({ nodeState, deleting }) =>
          nodeState
            ? page(held)
            : deleting
              ? page()
              : { ...page({ ...idle, key: 'a' }), total: 5000, next: 'a' },
      },
    );
    assert.deepEqual(text.match(/^ {3}\S.*/gm).slice(0, 3), [
      '   z | waiting: db not ready',
      '   a | settled',
      '   Show more | 4,998 left',
    ]);
  });

  describe('of an operator that is gone', () => {
    const { primaries } = listing({ key: 'a', lastRunAt: 0 }, { key: 'z', phase: 'failed' });
    const gone = { kind: 'disconnected', asOf: Date.now(), reason: '' };
    const WAS_FAILING = /\n 1 was failing\n +z \|[^]*Primaries \| 1 more\n +a \| was settled\n +Caches/;
    let operator, draw;

    beforeEach(async () => {
      operator = { status: { kind: 'live' } };
      const tracker = new VerdictTracker(operator);
      draw = (phases, answers = { primaries }) => {
        const state = { now: 1000, controllers: [controller({ phases })], sources: [] };
        const reader = { read: async (route, query) => answers[route]?.(query) ?? page() };
        const verdicts = tracker.at(info as never, state as never, reader as never);
        return outline(state, answers, operator, { verdicts });
      };
      assert.match(await draw({ failed: 1, idle: 1 }), /\n 1 failing\n/);
    });

    it('keep at the top what was last in trouble, and count the others as they are listed', async () => {
      operator.status = gone;
      assert.match(await draw({}), WAS_FAILING);
    });

    it('do so when it went during a search', async () => {
      const goes = () => {
        operator.status = gone;
        throw new NotKeptError();
      };
      await draw({ failed: 1, idle: 1 }, { primaries: goes });
      assert.match(await draw({}), WAS_FAILING);
    });
  });

  it('put the troubled primaries first, and the others by verdict', async () => {
    const text = await withPrimaries(
      {},
      { key: 'a', lastRunAt: 0 },
      { key: 'b', lastRunAt: 0, rescheduled: true, nextRunAt: 9000 },
      { key: 'c', phase: 'failed' },
    );
    assert.deepEqual(text.split('\n').slice(1, 7), [
      ' 1 failing',
      '  c | no retry left',
      ' workloads | Workload',
      '  Primaries | 2 more',
      '   b | waiting: runs later',
      '   a | settled',
    ]);
  });

  it('tell primaries of one name apart, by their kinds or else by their controllers', async () => {
    const controllers = [
      ['red', 'Widget'],
      ['blue', 'Widget'],
      ['shops', 'Shop'],
    ].map(([name, kind]) => controller({ name, type: { kind, namespaced: false }, phases: { failed: 1 } }));
    const primaries = () => page({ key: 'one', cached: true, phase: 'failed' });
    const rows = await flatten(await topRow({ controllers, sources: [] }, { primaries }));
    assert.deepEqual(
      rows
        .filter(({ row }) => row.label === 'one')
        .map(({ row }) => row.essential)
        .sort(),
      ['Shop', 'blue', 'red'],
    );
  });

  it('give no tick to a primary whose own status tells of trouble, and read each version of it once', async () => {
    const read: string[] = [];
    const object = ({ key }) => {
      read.push(key);
      const conditions = [{ type: 'Synced', status: key === 'b' ? 'False' : 'True', reason: 'NoSource' }];
      return { body: { status: { conditions } } };
    };
    const drawn = { ranks: new Map() };
    const draw = (resourceVersion: string) => {
      const items = [
        { key: 'a', resourceVersion: '1' },
        { key: 'b', resourceVersion },
      ];
      const primaries = ({ phase }) =>
        page(...(phase ? [] : items.map((each) => ({ ...each, cached: true, phase: 'idle', lastRunAt: 0 }))));
      return outline({ sources: [source('Workload')] }, { primaries, object }, {}, { drawn });
    };
    assert.match(await draw('1'), /b \| not Synced: NoSource\n +a \| settled/);
    await draw('2');
    assert.deepEqual(read, ['a', 'b', 'b']);
  });

  it('list a request of the wrong scope once, and say that it names no primary', async () => {
    const real = { key: 'a', cached: true, phase: 'idle', lastRunAt: 0 };
    const phantom = { key: 'x/a', cached: false, phase: 'retrying' };
    const failures = { lastError: { type: 'E' }, failures: { count: 9, since: -9000 } };
    const primaries = ({ phase }) => page({ ...phantom, ...failures }, ...(phase ? [] : [real]));
    const controllers = [controller({ phases: { retrying: 1 } })];
    const text = await outline({ controllers, sources: [] }, { primaries });
    assert.match(text, /1 failing\n +x\/a \| no such Workload\n[^]*Primaries \| 1\n +a \| settled\n +Caches/);
  });

  it('leave a primary where it is while it runs', async () => {
    const drawn = { ranks: new Map() };
    const order = async (phase: string) => {
      const { primaries } = listing({ key: 'a', lastRunAt: 0 }, { key: 'b', lastRunAt: 0, phase });
      return (await outline({ sources: [] }, { primaries }, {}, { drawn })).match(/\b[ab] \| \w+/g);
    };
    assert.deepEqual(await order('idle'), ['a | settled', 'b | settled']);
    assert.deepEqual(await order('running'), ['a | settled', 'b | working']);
  });

  it('show one fault as one row with its symptoms beneath, and fold hints away', async () => {
    const finding = (rule, severity, primary, causedBy?) => ({
      rule,
      severity,
      causedBy,
      message: rule,
      subject: { controller: 'workloads', sourceId: 'Role', primaries: [primary] },
    });
    const findings = [
      finding('duplicate-cache', 'hint', 'a'),
      finding('mapper-scope-mismatch', 'warning', 'a'),
      finding('create-conflict', 'error', 'a', 'mapper-scope-mismatch'),
      finding('reconcile-failing', 'warning', 'a', 'create-conflict'),
      finding('reconcile-failing', 'error', 'b'),
    ];
    const args = [{ sources: [source('Role')] }, {}, {}, { findings }] as const;
    assert.deepEqual((await outline(...args)).split('\n').slice(1, 7), [
      ' Mapper scope mismatch | a',
      '  Create conflict | a',
      '  Reconcile failing | a',
      ' Reconcile failing | b',
      ' 1 hint',
      '  Duplicate cache | a',
    ]);
    const cache = (await flatten(await topRow(...args))).find(({ row }) => row.label === 'Role')!;
    assert.deepEqual(cache.row.badge, { severity: 'error', count: 2 });
  });

  it("give a cache's bytes, leave defaults to the hover, and give a selector a row", async () => {
    const more = {
      size: 305,
      approximateBytes: 1_300_000,
      labelSelector: 'app=shop',
      type: { kind: 'Role' },
    };
    const state = { sources: [source('Role', more)] };
    assert.match(await outline(state), /Role \| 305 · 1.2 MiB\n[^]*app=shop \| label selector/);
    const { row } = (await flatten(await topRow(state))).find((each) => each.row.label === 'Role')!;
    assert.match(tooltipOf(row), /Namespaces: all namespaces/);
  });

  it('count and cut every list by a label filter, indexes too', async () => {
    const indexes = [{ name: 'team', kind: 'custom', status: 'used', size: 2 }];
    const entries = [
      { key: 'blue', count: 2, members: ['a', 'b'] },
      { key: 'red', count: 1, members: ['c'] },
    ];
    const text = await outline(
      { sources: [source('Role', { size: 3, indexes })] },
      { objects: () => page({ key: 'b', name: 'b' }), index: () => page(...entries) },
      {},
      { filter: { labelSelector: 'tier=web' } },
    );
    assert.match(text, /Primaries \| 0 of 1\n/);
    assert.match(
      text,
      /Role \| 1 of 3\n +Objects \| 1 of 3\n +b\n +Index: team \| 1 of 2\n +blue \| b\n +b\n +Watch/,
    );
  });

  it('say of each write in the temporary cache whether the watch has delivered it', async () => {
    const versions = {
      temporary: { a: '10', b: '10', c: '10', d: '10' },
      store: { a: '9', b: '10', c: '11' },
    };
    const objects = ({ layer = 'store', name }) =>
      page(
        ...Object.entries(versions[layer])
          .filter(([key]) => key === (name ?? key))
          .map(([key, resourceVersion]) => ({ key, name: key, resourceVersion })),
      );
    const text = await outline({ sources: [source('Role', { temporarySize: 4 })] }, { objects });
    assert.match(
      text,
      /Just written \| 4\n +a \| not delivered.*\n +b \| delivered.*\n +c \| delivered.*\n +d \| not in the store/,
    );
  });

  it('fold the watches of many namespaces, with those that are amiss first', async () => {
    const informers = Array.from({ length: 200 }, (_, at) => ({ namespace: `n${at}`, synced: at !== 150 }));
    const text = await outline({ sources: [source('Role', { informers })] });
    assert.match(text, /Watches \| 1 unhealthy of 200\n +n150 \| starting: not synced yet\n +n0 \| watching/);
  });

  it('mark every row of an operator that is out of reach as stale', async () => {
    const { primaries } = listing({ key: 'a', phase: 'running' });
    const status = { kind: 'notResponding', asOf: Date.now(), reason: '' };
    const [, , ...rows] = await flatten(
      await topRow({ sources: [source('Role')] }, { primaries }, { status }),
    );
    assert.ok(rows.length > 5);
    for (const { row } of rows) {
      assert.ok(row.stale && !row.icon?.name.includes('spin'), row.label);
      assert.match(tooltipOf(row), /^Stale: as of /);
    }
  });

  it('vouch for no watch and no primary of an operator that is out of reach', async () => {
    const text = await outline(
      { sources: [source('Workload')] },
      { primaries: () => page({ key: 'a', cached: true, phase: 'idle', lastRunAt: 0 }) },
      { status: { kind: 'disconnected', asOf: Date.now(), reason: '' } },
    );
    assert.match(text, /a \| was settled\n[^]*Watch \| unknown: was watching/);
  });

  it('give the age of a last state, and never call what was not read empty', async () => {
    const status = { kind: 'disconnected', asOf: Date.now() - 150_000, reason: '' };
    const text = await outline(
      { sources: [] },
      { primaries: () => Promise.reject(new NotKeptError()) },
      { status },
    );
    assert.match(text, /^operator \| disconnected\n Disconnected \| 3 min old/);
    assert.match(text, /Primaries \| 1\n +Not read while the operator was live/);
  });
});

describe("The sidebar's reads", () => {
  it('are repeated only for what changed', async () => {
    const asked: string[] = [];
    const reads = new Reads({
      state: { controllers: [controller()], sources: [source('Role')] },
      read: async (route, query) => asked.push(`${route} ${query.source}`),
    } as never);
    const askedAfter = async (...sources: string[]) => {
      reads.forget({ all: false, sources, controllers: [], history: true });
      await reads.read('objects', { source: 'Role' });
      await reads.read('index', { source: 'Role', index: 'p' });
      return asked.splice(0);
    };
    assert.deepEqual(await askedAfter(), ['objects Role', 'index Role']);
    assert.deepEqual(await askedAfter('Secret'), []);
    assert.deepEqual(await askedAfter('Workload'), ['index Role']);
    assert.deepEqual(await askedAfter('Role'), ['objects Role', 'index Role']);
  });

  it('count a large cache by namespace once a second, and a small one at every change', async () => {
    const sources = [
      { id: 'large', size: 50_000 },
      { id: 'small', size: 40 },
    ];
    const asked: string[] = [];
    const reads = new Reads({
      state: { controllers: [], sources },
      read: async (_route, query) => asked.push(query.source),
    } as never);
    const askedAfter = async (milliseconds: number, ...changed: string[]) => {
      reads.forget({ all: false, sources: changed, controllers: [], history: true });
      mock.timers.tick(milliseconds);
      for (const { id } of sources) await reads.read('namespaces', { source: id });
      return asked.splice(0);
    };
    mock.timers.enable({ apis: ['Date'] });
    try {
      assert.deepEqual(await askedAfter(0), ['large', 'small']);
      assert.deepEqual(await askedAfter(200, 'large', 'small'), ['small']);
      assert.deepEqual(await askedAfter(800), ['large']);
      assert.deepEqual(await askedAfter(2000), []);
    } finally {
      mock.timers.reset();
    }
  });
});
