import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import * as path from 'node:path';
import { text } from 'node:stream/consumers';
import { sharedCluster } from '../../../dev/cluster';
import { eventually } from '../../../dev/eventually';
import { announcementOf, classArgs, compileOperator, JOSDK_5, startOperator } from '../../../dev/java';
import { temporaryFolder } from '../../../dev/processes';
import { Relay } from '../../bed/relay';
import { ProbeClient } from '../../../src/live';
import { Bench, defineWidget } from '../../conformance';
import { rawRequest, rawSocket } from '../../conformance/raw';

describe('the Java probe on an operator with less common wiring', () => {
  const bench = new Bench();
  const squatter = createServer();
  const state = () => bench.client.read('state', {});
  let relay: Relay, other: string, takenPort: number;

  const lease = (holderIdentity: string) => ({
    ...bench.manifest('Lease', 'variety'),
    apiVersion: 'coordination.k8s.io/v1',
    spec: {
      holderIdentity,
      leaseDurationSeconds: 3600,
      leaseTransitions: 0,
      acquireTime: '2100-01-01T00:00:00.000000Z',
      renewTime: '2100-01-01T00:00:00.000000Z',
    },
  });

  before(async () => {
    const folders = ['common', 'v5', 'variety'].map((name) =>
      path.join(__dirname, '..', '..', 'fixtures', 'probe', name),
    );
    const [cluster, classpath] = await Promise.all([
      sharedCluster(),
      compileOperator(folders, JOSDK_5, ['com.github.ben-manes.caffeine:caffeine:3.2.2']),
    ]);
    const { api } = cluster;
    await defineWidget(api);
    const namespace = await api.namespace('variety-a');
    other = await api.namespace('variety-b');
    Object.assign(bench, { subject: { api, namespace }, controller: 'variety' });
    await api.apply(lease('another'));
    await once(squatter.listen(0, '127.0.0.1'), 'listening');
    takenPort = (squatter.address() as AddressInfo).port;
    const tokenFile = path.join(temporaryFolder(), 'token');
    writeFileSync(tokenFile, 'chosen-token\n');
    relay = await Relay.to(cluster.ports.api);
    const operator = startOperator({
      args: classArgs(classpath, 'Variety', namespace, other),
      kubeconfig: cluster.writeKubeconfig({ server: `https://127.0.0.1:${relay.port}` }),
      agent: `port=${takenPort},name=my operator,tokenFile=${tokenFile}`,
      env: { CACHEGLASS_TAG: 'launched', CACHEGLASS_NAME: 'overridden' },
    });
    bench.subject = { api, namespace, operator, announcement: await announcementOf(operator) };
    bench.client = new ProbeClient(bench.subject.announcement);
    await eventually(async () =>
      assert.ok(
        (await state()).sources.every(
          ({ informers }) => informers.length === 2 && informers.every(({ connected }) => connected),
        ),
        operator.output,
      ),
    );
  });

  after(async () => {
    await bench.subject?.operator?.stop();
    relay?.close();
    squatter.close();
  });

  it('takes its options, and moves to a free port when its own is taken', () => {
    const { name, token, tag, url } = bench.subject.announcement;
    assert.deepEqual([name, token, tag], ['my operator', 'chosen-token', 'launched']);
    assert.ok(
      bench.subject.operator.output.includes(
        `Port ${takenPort} is taken, so the probe listens on ${url} instead.`,
      ),
    );
  });

  it('shows a standby with its primaries queued, and then the leader', async () => {
    await bench.widget('early');
    await bench.primary('early', ({ phase }) => assert.equal(phase, 'queued'));
    assert.equal((await state()).leadership, 'standby');
    await bench.api.delete(lease('another'));
    await bench.primary('early', ({ phase, lastRunAt }) => assert.ok(phase === 'idle' && lastRunAt));
    assert.equal((await state()).leadership, 'leader');
  });

  it('gives unnamed sources ids that do not depend on their hashes', async () => {
    const { sources, controllers } = await state();
    const maps = sources.filter(({ type }) => type.kind === 'ConfigMap');
    assert.deepEqual(
      maps.map(({ id, labelSelector }) => [
        id,
        labelSelector,
        controllers[0]?.inputs.find(({ source }) => source === id)?.mapper,
      ]),
      [
        [
          'variety/ConfigMap',
          'side=left',
          {
            kind: 'owner',
            clusterScoped: true,
            ownerKind: 'Widget',
            ownerApiVersion: 'conformance.cacheglass.test/v1',
          },
        ],
        ['variety/ConfigMap-2', 'side=right', { kind: 'label', nameKey: 'widget' }],
      ],
    );
  });

  it('joins the informers of several namespaces', async () => {
    const source = 'variety/ConfigMap-2';
    const labels = { side: 'right', widget: 'early' };
    await bench.api.apply(bench.manifest('ConfigMap', 'there', {}, { labels, namespace: other }));
    await bench.cached(source, bench.manifest('ConfigMap', 'here', {}, { labels }));
    await eventually(async () => {
      const { namespaces, informers, size } = await bench.source(source);
      assert.deepEqual(
        [namespaces, informers.map((each) => each.size), size],
        [[bench.subject.namespace, other], [1, 1], 2],
      );
      const { items } = await bench.client.read('index', { source, index: 'primary-to-secondary' });
      assert.deepEqual(
        items.map(({ key, missing }) => [key, missing]),
        [
          [bench.key('early'), undefined],
          [`${other}/early`, true],
        ],
      );
    });
  });

  it('redacts a Secret that is cached as a generic resource', async () => {
    const source = 'variety/generic';
    const { type, fieldSelector } = await bench.source(source);
    assert.deepEqual(
      [type.kind, type.plural, type.form, fieldSelector],
      ['Secret', 'secrets', 'unstructured', 'type!=other'],
    );
    await bench.cached(
      source,
      bench.manifest('Secret', 'loose', { stringData: { key: 'planted-in-generic' } }),
    );
    const { body } = await bench.client.read('object', { source, key: bench.key('loose') });
    assert.deepEqual((body as { data: unknown }).data, { key: '<redacted>' });
  });

  it('reads a bounded store without refilling it', async () => {
    const source = 'variety/bounded';
    const names = ['one', 'two', 'three'];
    for (const name of names) await bench.cached(source, bench.manifest('ServiceAccount', name));
    const bodies = () =>
      Promise.all(
        names.map(
          async (name) =>
            (await bench.client.read('object', { source, key: bench.key(name) })).omitted ?? 'whole',
        ),
      );
    const first = await bodies();
    assert.equal(first.filter((each) => each === 'whole').length, 1);
    assert.equal(first.filter((each) => each.includes('bounded store')).length, 2);
    assert.deepEqual([await bodies(), (await bench.source(source)).bounded], [first, true]);
  });

  it('counts once an object in a store that the informers of two namespaces share', async () => {
    const source = 'variety/reduced';
    await bench.cached(source, bench.manifest('ResourceQuota', 'quota', {}, { labels: { kept: 'yes' } }));
    assert.deepEqual(await bench.names({ source, labelSelector: 'kept=yes' }), ['quota']);
    assert.equal((await bench.source(source)).size, 1);
  });

  it("calls a store of the user's own unavailable, and searches the others", async () => {
    const source = 'variety/own-store';
    const { size, unavailable } = await bench.source(source);
    assert.deepEqual([size, unavailable?.map(({ what }) => what)], [undefined, ['size']]);
    const { status, body } = await rawRequest(bench.subject.announcement, `/v1/objects?source=${source}`);
    assert.deepEqual([status, JSON.parse(body).error.code], [503, 'unavailable']);
    assert.equal((await bench.client.read('objects', { name: 'quota' })).total, 1);
  });

  it('records a mapper that throws', async () => {
    await bench.api.apply(bench.manifest('Endpoints', 'unmappable'));
    const { fate, error } = await bench.entry('event', { source: 'variety/throwing' }, () => true);
    assert.deepEqual(
      [fate, error?.message, error?.frames?.[0]?.file],
      ['failed', 'cannot map', 'Variety.java'],
    );
  });

  it('lists a workflow in a field, and once only one that is built on every run', async () => {
    for (const name of ['flow-1', 'flow-2']) {
      await bench.widget(name, { text: 'workflows' });
      await bench.primary(name, ({ runs }) =>
        assert.deepEqual(
          runs?.map(({ workflow, nodes }) => [workflow, nodes[0]?.state]),
          [
            ['held', 'ready'],
            ['standalone', 'ready'],
          ],
        ),
      );
    }
    assert.deepEqual(
      (await state()).controllers[0]?.workflows?.map(({ id, nodes }) => [id, nodes[0]?.name]),
      [
        ['held', 'kept'],
        ['standalone', 'made'],
      ],
    );
  });

  async function runOf(text: string) {
    await bench.widget(text, { text });
    return bench.entry('reconcile', { primary: bench.key(text) }, () => true);
  }

  it('records a create that conflicts, with its key and its caller', async () => {
    await bench.api.apply(bench.manifest('ConfigMap', 'taken'));
    const { writes, error } = await runOf('conflict');
    assert.deepEqual(
      writes.map(({ verb, key, code, caller }) => [verb, key, code, caller?.file]),
      [['create', bench.key('taken'), 409, 'Variety.java']],
    );
    assert.ok([error, ...(error?.causes ?? [])].some((each) => each?.code === 409));
  });

  it('redacts the value of a Secret that was only ever sent', async () => {
    const text = JSON.stringify(await runOf('secret'));
    assert.match(text, /could not store <redacted>/);
    assert.doesNotMatch(text, /planted/);
  });

  it('records a lookup of a type that has no source', async () => {
    const { lookups } = await runOf('unwatched');
    assert.deepEqual(
      lookups.map(({ type, source, error }) => [type.kind, source, error?.type.split('.').at(-1)]),
      [['Pod', undefined, 'NoEventSourceForClassException']],
    );
  });

  it('cuts a long message', async () => {
    const { error } = await runOf('noisy');
    assert.match(JSON.stringify(error), /noise[a-z ]*…/);
    assert.ok(JSON.stringify(error).length < 20_000);
  });

  it('tells a scheduled run from a retry', async () => {
    assert.equal((await runOf('again')).outcome, 'rescheduled');
    await bench.entry(
      'reconcile',
      { primary: bench.key('again') },
      ({ causes }) => causes[0]?.kind === 'schedule',
    );
    await bench.api.delete(bench.manifest('Widget', 'again'));
  });

  it('counts failed watches while the API server is away, and clears them when it is back', async () => {
    const informer = async () => (await bench.source('variety/bounded')).informers[1]!;
    relay.refusing = true;
    relay.cut();
    await eventually(async () => {
      const { connected, failing } = await informer();
      assert.deepEqual([connected, failing?.last.code], [false, undefined]);
      assert.ok(failing!.count >= 1);
    });
    relay.refusing = false;
    await eventually(async () => {
      const { connected, failing } = await informer();
      assert.deepEqual([connected, failing], [true, undefined]);
    });
  });

  it('drops the oldest history, and keeps the numbers whole', async () => {
    const spinning = await bench.widget('spin', { text: 'spin' });
    await eventually(async () => assert.ok((await bench.client.read('history', { limit: 0 })).oldest > 1000));
    await bench.api.delete(spinning);
    const { items, oldest, latest, lost } = await bench.client.read('history', { after: 0, limit: 5000 });
    assert.deepEqual([items[0]?.seq, items.at(-1)?.seq, lost], [oldest, oldest + 4999, 0]);
    assert.ok(latest - oldest < 32_768);
  });

  it('names the object that stopped an informer', async () => {
    await bench.widget('garbled', { block: { not: 'a boolean' } });
    await eventually(async () => {
      const [informer] = (await bench.source('variety/Widget')).informers;
      assert.deepEqual([informer?.running, informer?.failing?.last.key], [false, bench.key('garbled')]);
      assert.match(informer!.stoppedBy!.type, /WatcherException/);
    });
  });

  it('disconnects a client that never finishes its request', async () => {
    const socket = await rawSocket(bench.subject.announcement, 'GET /v1/sta');
    assert.equal(await text(socket), '');
  });

  it('withdraws its announcement when the operator ends', async () => {
    const { operator } = bench.subject;
    await operator.stop('SIGTERM');
    assert.equal(existsSync(path.join(process.env.CACHEGLASS_DISCOVERY_DIR!, `${operator.pid}.json`)), false);
  });
});
