import assert from 'node:assert/strict';
import * as path from 'node:path';
import { temporaryFolder } from '../../dev/processes';
import { attach, localTarget, openRecording, type Reader, record, type Session } from '../../src/live';
import { describeCaches } from './caches';
import { describeHistory } from './history';
import { describePrimaries } from './primaries';
import { describeSelectors } from './selectors';
import { Bench, type Subject } from './subject';
import { describeWorkflows } from './workflows';

/** Declares the reading part of the suite, with each question put to a recording of the operator as it is by then. */
export function recordedConformance(start: () => Promise<Subject>): void {
  const bench = new Bench();
  const file = path.join(temporaryFolder(), 'conformance.cacheglass');
  let probe: Bench['client'], session: Session;
  let latest: { mark: string; recording: Promise<Reader> } | undefined;

  async function current(): Promise<Reader> {
    // Every change of a cache adds to the history, and a run that begins or ends changes the phases.
    const [history, state] = await Promise.all([
      probe.read('history', { limit: 0 }),
      probe.read('state', {}),
    ]);
    const mark = JSON.stringify([
      history.latest,
      state.controllers,
      state.sources.map((each) => each.temporarySize),
    ]);
    if (latest?.mark !== mark) {
      const earlier = latest?.recording ?? Promise.resolve();
      latest = {
        mark,
        recording: earlier
          .then(() => record(session, file, { bodies: true }))
          .then(() => openRecording(file)),
      };
    }
    return latest.recording;
  }

  before(async () => {
    await bench.open(await start());
    probe = bench.client;
    session = await attach(localTarget(bench.subject.announcement));
    bench.client = { read: async (route, query) => (await current()).read(route, query) } as Bench['client'];
  });
  after(async () => {
    session?.close();
    probe?.close();
    await bench.subject?.operator.stop();
  });

  describe('caches', () => describeCaches(bench, () => true));
  describe('selectors', () => describeSelectors(bench));
  describe('primaries', () => describePrimaries(bench));
  describe('workflows', () => describeWorkflows(bench));
  describe('history', () => describeHistory(bench, () => true));

  it('filters and refuses as the probe does', async () => {
    const { controller, maps: source } = bench;
    const outcome = (reader: Reader, route, query) =>
      reader.read(route, query).then(
        ({ items }) => items.map(({ key, seq }) => seq ?? key),
        ({ code }) => code,
      );
    const before = (await probe.read('history', { limit: 0 })).latest;
    for (const [route, query] of [
      ['history', { controller, before, limit: 5000 }],
      ['history', { controller, type: 'watch', before }],
      ['history', { primary: bench.key('traced'), before, limit: 5000 }],
      ['history', { controller: 'absent' }],
      ['primaries', { controller, nodeState: 'failed', contains: 'twin' }],
      ['primaries', { controller, nodeState: 'ready', contains: 'twin' }],
      ['primaries', { controller: 'absent' }],
      ['nodes', { controller: 'absent' }],
      ['objects', { source: 'absent' }],
      ['objects', { source, labelSelector: 'a in b' }],
      ['index', { source, index: 'absent' }],
      ['index', { source: bench.secrets, index: 'primary-to-secondary' }],
    ])
      assert.deepEqual(
        [query, await outcome(bench.client, route, query)],
        [query, await outcome(probe, route, query)],
      );
  });
}
