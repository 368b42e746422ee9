// A fake operator gives the states that the example cannot: cleanup, polling, parts that are unavailable, and Go.
import assert from 'node:assert/strict';
import { mock } from 'node:test';
import { Reads } from '../../../src/editor/explorer/reads';
import { failureDetail } from '../../../src/editor/explorer/rows/failure';
import { operatorRow } from '../../../src/editor/explorer/rows/operator';
import type { Row } from '../../../src/editor/tree/row';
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

async function outline(state, answers = {}, more = {}): Promise<string> {
  const info = {
    instance: 'one',
    name: 'operator',
    process: { pid: 1 },
    probe: {},
    capabilities: ['reconciles'],
  };
  const session = {
    id: 'id',
    info,
    state: { now: 1000, controllers: [controller()], ...state },
    status: { kind: 'live' },
    ...more,
  };
  const reader = { read: async (route, query) => answers[route]?.(query) ?? page() };
  const verdicts = new VerdictTracker({ ...session, ...reader } as never).at(info as never, session.state);
  const lines = async (row: Row, indent: string): Promise<string[]> => {
    const children = await Promise.all(
      ((await row.children?.(1)) ?? []).map((child) => lines(child, `${indent} `)),
    );
    return [indent + [row.label, row.description].filter(Boolean).join(' | '), ...children.flat()];
  };
  return (
    await lines(operatorRow({ session, reader, verdicts, filter: {}, findings: [], now: 1000 } as never), '')
  ).join('\n');
}

const withPrimaries = (declared, ...items) =>
  outline(
    { controllers: [controller(declared)], sources: [] },
    { primaries: () => page(...items.map((item) => ({ key: 'hi', cached: true, phase: 'idle', ...item }))) },
  );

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
    assert.match(text, /^operator \| controller-runtime 0.22.0 · live/);
    assert.match(text, /hi \| working: queued\n Other caches\n +Node/);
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
      /Role \| 1 · the last poll failed · polled every 5 s\n +Objects \| 1\n +7 \| for hi\n +filters \| unavailable/,
    );
  });

  it("give a retry's attempt, time and error", async () => {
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
    assert.match(text, /hi \| failing: 409 roles "a" already exists · retry 3 of 5 in 4 s\n +Last error/);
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
    assert.deepEqual(text.slice(text.indexOf('hi |')).split(/\n */), [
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
      /Failing \| 1\n +z \| failing · no retry left\n +a \| settled\n +Show more \| 4,999 left/,
    );
  });

  it('put the troubled primaries first, and leave the others in order', async () => {
    const text = await withPrimaries(
      {},
      { key: 'a', lastRunAt: 0 },
      { key: 'b', phase: 'queued' },
      { key: 'c', phase: 'failed' },
    );
    assert.match(text, /c \| failing · no retry left\n +a \| settled\n +b \| working: queued$/);
  });

  it('vouch for no watch and no primary of an operator that is out of reach', async () => {
    const text = await outline(
      { sources: [source('Workload')] },
      { primaries: () => page({ key: 'a', cached: true, phase: 'idle', lastRunAt: 0 }) },
      { status: { kind: 'disconnected', asOf: Date.now(), reason: '' } },
    );
    assert.match(text, /Watch \| unknown: was watching\n[^]*a \| unknown: was settled/);
  });

  it('give the age of a last state, and never call what was not read empty', async () => {
    const status = { kind: 'disconnected', asOf: Date.now() - 150_000, reason: '' };
    const text = await outline(
      { sources: [] },
      { primaries: () => Promise.reject(new NotKeptError()) },
      { status },
    );
    assert.match(text, /^operator \| disconnected · 2 min old/);
    assert.match(text, /Primaries\n +Not read while the operator was live/);
  });
});

describe("The sidebar's reads", () => {
  it('are repeated only for what changed', async () => {
    const asked: string[] = [];
    const reads = new Reads({
      state: { controllers: [controller()] },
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
