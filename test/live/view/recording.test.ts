import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { attach, localTarget, openRecording, type Reader, record, type Session } from '../../../src/live';
import type { Query, Route } from '../../../src/protocol/routes';
import { type Cluster, sharedCluster } from '../../../dev/cluster';
import { eventually } from '../../../dev/eventually';
import { announcementOf } from '../../../dev/java';
import { book, rack, reconciled, startLibrary } from '../../bed/library';
import { type Child, temporaryFolder } from '../../../dev/processes';

describe('a recording of a real operator', () => {
  let cluster: Cluster, operator: Child, session: Session, namespace: string, source: string, file: string;

  before(async () => {
    cluster = await sharedCluster();
    namespace = await cluster.api.namespace();
    operator = await startLibrary(cluster, [namespace]);
    session = await attach(localTarget(await announcementOf(operator)));
    source = session.state.sources.find(({ name }) => name === 'books')!.id;
    for (const [index, name] of [...'abcdef'].entries()) {
      await cluster.api.apply(
        book(namespace, name, { colour: index % 2 ? 'red' : 'blue', rack: index < 4 ? 'fiction' : 'absent' }),
      );
    }
    await cluster.api.apply(rack(namespace, 'fiction'));
    await reconciled(cluster.api, rack(namespace, 'fiction'), 4);
  });
  beforeEach(() => void (file = path.join(temporaryFolder(), 'library.cacheglass')));
  after(async () => {
    session?.close();
    await operator?.stop();
  });

  const names = async (reader: Reader) =>
    (await reader.read('objects', { source })).items.map(({ name }) => name).join('');

  it('answers each kind of query as the probe does', async () => {
    const controller = 'library';
    const primary = `${namespace}/fiction`;
    const indexes = session.state.sources
      .find(({ id }) => id === source)!
      .indexes.filter(({ status }) => status === 'used');
    const queries: [Route, Query<Route>][] = [
      ['namespaces', { source, labelSelector: 'colour=red' }],
      ['objects', {}],
      ['objects', { source, namespace, contains: '/B', limit: 2 }],
      ['objects', { source, labelSelector: 'rack notin (absent)', limit: 3 }],
      ['objects', { source, layer: 'temporary' }],
      ['objects', { name: 'fiction' }],
      ['object', { source, key: `${namespace}/a` }],
      ['object', { source, key: 'absent' }],
      ...indexes.flatMap(({ name: index }) =>
        [{}, { by: 'object' }, { missing: true }, { members: 1 }].map(
          (more) => ['index', { source, index, ...more }] as [Route, Query<Route>],
        ),
      ),
      ['primaries', { controller, phase: 'idle', node: 'key', nodeState: 'ready' }],
      ['primaries', { controller, deleting: true }],
      ['nodes', { controller }],
      ['history', { controller, primary, before: 40 }],
      ['history', { type: 'event', source, key: `${namespace}/a`, after: 0 }],
      ['history', { type: 'reconcile', limit: 1 }],
    ];
    // Cursors are each side's own, and bookmarks keep moving the end of the history.
    const comparable = (answer: object) =>
      JSON.parse(JSON.stringify({ ...answer, next: 'next' in answer && !!answer.next, latest: 0 }));
    await eventually(async () => {
      await record(session, file, { bodies: true });
      const recording = await openRecording(file);
      for (const [route, query] of queries) {
        assert.deepEqual(
          [route, query, comparable(await recording.read(route, query))],
          [route, query, comparable(await session.read(route, query))],
        );
      }
    }, 15_000);
  });

  it('steps through time, and its unfinished file opens as a killed writer would leave it', async () => {
    const stop = new AbortController();
    const writing = record(session, file, { forMs: 120_000, intervalMs: 50, stop: stop.signal });
    const partial = () => openRecording(path.join(path.dirname(file), readdirSync(path.dirname(file))[0]!));
    await eventually(async () => assert.equal(await names(await partial()), 'abcdef'));
    await cluster.api.delete(book(namespace, 'f'));
    await eventually(async () => assert.equal(await names(await partial()), 'abcde'));
    assert.match((await partial()).cutOff!, /cut off/);
    stop.abort();
    const { frames } = await writing;

    const recording = await openRecording(file);
    assert.deepEqual(
      [recording.cutOff, recording.times.length, await names(recording)],
      [undefined, frames, 'abcde'],
    );
    recording.seek(0);
    assert.equal(await names(recording), 'abcdef');
    assert.deepEqual(readdirSync(path.dirname(file)), [path.basename(file)]);
  });

  it('leaves an earlier file as it was when it fails', async () => {
    writeFileSync(file, 'earlier');
    await assert.rejects(record(session, file, { maxBytes: 2000 }), /larger than the limit/);
    assert.equal(readFileSync(file, 'utf8'), 'earlier');
    assert.deepEqual(readdirSync(path.dirname(file)), [path.basename(file)]);
    await assert.rejects(record(session, path.join(file, 'below a file')), /Could not record to/);
  });

  it('stops at the size limit with a file that opens', async () => {
    const maxBytes = 200_000;
    assert.equal((await record(session, file, { forMs: 120_000, intervalMs: 1, maxBytes })).full, true);
    assert.equal(await names(await openRecording(file, maxBytes)), 'abcde');
  });
});
