import assert from 'node:assert/strict';
import * as path from 'node:path';
import { temporaryFolder } from '../../../dev/processes';
import { review } from '../../../src/app/review';
import { openRecording } from '../../../src/live';
import { RecordingWriter } from '../../../src/live/recording/writer';

const key = 'test/a';
const settled = { controller: 'shop', key, uid: '1', cached: true, phase: 'idle', lastRunAt: 0 };
const retrying = {
  ...settled,
  phase: 'retrying',
  lastError: { type: 'Boom' },
  failures: { count: 1, since: 0 },
};
const deleting = { ...settled, deletionTimestamp: new Date(0).toISOString(), finalizers: ['other.io/keep'] };
const event = (more: object) => ({
  type: 'event',
  controller: 'shop',
  source: 'shops',
  key,
  action: 'update',
  fate: 'mapped',
  ...more,
});
const [marked, gone] = [
  event({ changes: [{ path: '/metadata/deletionTimestamp' }] }),
  event({ action: 'delete' }),
];
const run = (more: object = {}) => ({
  ...{
    type: 'reconcile',
    controller: 'shop',
    primary: key,
    uid: '1',
    kind: 'reconcile',
    outcome: 'succeeded',
  },
  ...{ startedAt: 0, causes: [], lookups: [], writes: [], ...more },
});

/** What is told of a fake recording that has a frame each second: its primary, and the history that led to it. */
async function told(...frames: [primary: object | undefined, ...history: object[]][]): Promise<string[]> {
  const writer = new RecordingWriter(
    path.join(temporaryFolder(), 'fake'),
    { messages: false, flight: true },
    1 << 20,
  );
  const probe = { language: 'go', version: '0', startedAt: 0, late: false };
  const info = {
    protocol: 1,
    instance: 'one',
    name: 'fake',
    probe,
    process: { pid: 1, runtime: 'none' },
    capabilities: ['reconciles'],
  };
  const sources = [
    { id: 'shops', name: 'shops', kind: 'informer', type: { kind: 'Shop' }, informers: [], indexes: [] },
  ];
  const controllers = [
    {
      name: 'shop',
      type: { kind: 'Shop' },
      running: true,
      inputs: [{ source: 'shops', role: 'primary' }],
      phases: {},
    },
  ];
  let seq = 0;
  for (const [position, [primary, ...history]] of frames.entries()) {
    const now = position * 1000;
    await writer.write([
      { type: 'begin', info, state: { now, controllers, sources }, whole: now === 0 },
      { type: 'history', items: history.map((entry) => ({ ...entry, seq: ++seq, at: now })), lost: 0 },
      {
        type: 'rows',
        table: { route: 'primaries', controller: 'shop' },
        put: primary ? [primary] : [],
        remove: [key],
      },
    ] as never);
    await writer.commit({});
  }
  await writer.end();
  const { primaries } = await review(await openRecording(writer.file));
  return primaries.map(
    ({ verdict, dropped }) => `${verdict.summary}${dropped.length ? `, ${dropped.length} dropped` : ''}`,
  );
}

describe('how a primary of a test ended (a fake recording)', () => {
  it('is how it was before the test deleted it, also through a finalizer', async () => {
    assert.deepEqual(await told([retrying], [undefined, gone]), ['working: after Boom']);
    assert.deepEqual(await told([retrying], [deleting, marked, run()], [undefined, gone]), [
      'working: after Boom',
    ]);
  });

  it('is not told when it recovered or was at ordinary work, between two frames', async () => {
    assert.deepEqual(await told([retrying], [undefined, run(), gone]), []);
    assert.deepEqual(await told([{ ...settled, phase: 'queued' }], [undefined, gone]), []);
  });

  it('is its deletion, only if that has lasted and does not finish', async () => {
    const lasting = [[settled], [deleting, marked], [deleting], [deleting]] as const;
    assert.deepEqual(await told(...lasting), ['waiting: deleting']);
    assert.deepEqual(await told(...lasting, [undefined, gone]), []);
    assert.deepEqual(await told(...lasting.slice(0, 2)), []);
  });

  it('has the dropped events that no run followed, on it or on what it owns, but not its own writes', async () => {
    const dropped = event({ fate: 'filtered', resourceVersion: '7' });
    const wrote = run({
      writes: [{ verb: 'patch', group: '', version: 'v1', plural: 'shops', key, resourceVersion: '7' }],
    });
    assert.deepEqual(await told([settled, run()], [settled, dropped]), ['settled, 1 dropped']);
    assert.deepEqual(await told([settled, dropped], [settled, run({ startedAt: 500 })]), []);
    assert.deepEqual(await told([settled, wrote], [settled, dropped]), []);
    const owners = [{ apiVersion: 'v1', kind: 'Shop', name: 'a', uid: '1' }];
    assert.deepEqual(await told([settled, { ...dropped, source: 'pods', key: 'test/a-0', owners }]), [
      'settled, 1 dropped',
    ]);
  });
});
