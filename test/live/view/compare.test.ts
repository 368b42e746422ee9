import assert from 'node:assert/strict';
import { type ClusterAccess, compareSource, connectCluster } from '../../../src/cluster';
import { explainSecondary } from '../../../src/explain';
import { ProbeClient } from '../../../src/live';
import type { Source } from '../../../src/protocol/state';
import { Cluster, sharedCluster } from '../../../dev/cluster';
import { eventually } from '../../../dev/eventually';
import { announcementOf } from '../../../dev/java';
import { book, rack, reconciled, startLibrary } from '../../bed/library';
import type { Child } from '../../../dev/processes';
import { Relay } from '../../bed/relay';

describe('comparing a real cache with the cluster', () => {
  let cluster: Cluster,
    operator: Child,
    relay: Relay,
    probe: ProbeClient,
    access: ClusterAccess,
    source: Source;
  let watched: string, other: string;
  const red = (name: string, text?: string) => book(watched, name, { colour: 'red', rack: 'fiction' }, text);

  before(async () => {
    cluster = await sharedCluster();
    [watched, other] = [await cluster.api.namespace(), await cluster.api.namespace()];
    relay = await Relay.to(cluster.ports.api);
    operator = await startLibrary(cluster, [watched], {
      kubeconfig: cluster.writeKubeconfig({ server: `https://127.0.0.1:${relay.port}` }),
    });
    probe = new ProbeClient(await announcementOf(operator));
    for (const object of [
      red('a'),
      red('b'),
      red('c'),
      book(watched, 'plain'),
      book(other, 'far'),
      rack(watched, 'fiction'),
    ])
      await cluster.api.apply(object);
    await reconciled(cluster.api, rack(watched, 'fiction'), 3);
    source = (await probe.read('state', {})).sources.find(({ name }) => name === 'books')!;
    const link = await connectCluster(probe, { kubeconfig: cluster.kubeconfig });
    assert.ok(link.cluster, `The operator uses another address for the same cluster: ${link.reason}`);
    access = link.cluster;
  });
  after(async () => {
    probe?.close();
    relay?.close();
    await operator?.stop();
  });

  it('refuses another cluster, even one with objects of the same names', async () => {
    const stranger = await Cluster.start();
    try {
      await stranger.api.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: watched } });
      assert.match(
        (await connectCluster(probe, { kubeconfig: stranger.kubeconfig })).reason!,
        /may be another cluster/,
      );
      for (const name of 'ab') await stranger.api.apply(red(name));
      assert.match(
        (await connectCluster(probe, { kubeconfig: stranger.kubeconfig })).reason!,
        /is not the operator's cluster/,
      );
    } finally {
      await stranger.stop();
    }
  });

  it('finds no difference, and lists what the selector and the namespaces leave out', async () => {
    const { differences, expected, cached, leftOut } = await compareSource(probe, access, source);
    assert.deepEqual([differences, expected, cached], [[], 3, 3]);
    const ours = leftOut!.filter(({ key }) => key.startsWith(watched) || key.startsWith(other));
    assert.deepEqual(Object.fromEntries(ours.map(({ key, by }) => [key, by])), {
      [`${watched}/plain`]: 'labelSelector',
      [`${other}/far`]: 'namespace',
    });
  });

  it('does not take lag under churn for a difference', async () => {
    let churning = true;
    const churn = (async () => {
      for (let round = 0; churning; round++)
        await (round % 3 === 2
          ? cluster.api.delete(red('busy'))
          : cluster.api.apply(red('busy', `${round}`)));
      await cluster.api.delete(red('busy'));
    })();
    try {
      for (let round = 0; round < 3; round++)
        assert.deepEqual((await compareSource(probe, access, source, { leftOut: false })).differences, []);
    } finally {
      churning = false;
      await churn;
    }
    await eventually(async () => assert.equal((await probe.read('objects', { source: source.id })).total, 3));
  });

  it('can be cancelled, and never reads the values of a Secret', async () => {
    await assert.rejects(compareSource(probe, access, source, { signal: AbortSignal.abort() }), {
      name: 'AbortError',
    });
    const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': 'hunter2' };
    await cluster.api.apply({
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: { namespace: other, name: 's', annotations },
      stringData: { a: 'hunter2' },
    });
    const body = JSON.stringify(
      await access.body({ group: '', version: 'v1', kind: 'Secret' }, `${other}/s`),
    );
    assert.match(body, /"name":"s"/);
    assert.doesNotMatch(body, new RegExp(`hunter2|${btoa('hunter2')}`));
  });

  it('finds missing, lingering and stale objects behind a silent watch', async () => {
    relay.refusing = true;
    relay.stall();
    await cluster.api.apply(red('a', 'changed'));
    await cluster.api.delete(red('b'));
    await cluster.api.apply(red('d'));
    const { differences } = await compareSource(probe, access, source, { settleMs: 100 });
    assert.deepEqual(
      differences.map(({ key, kind }) => `${kind} ${key}`),
      [`stale ${watched}/a`, `lingering ${watched}/b`, `missing ${watched}/d`],
    );

    const question = {
      primary: { kind: 'Rack', name: 'fiction' },
      secondary: { kind: 'ConfigMap', name: 'd' },
    };
    const last = (
      await explainSecondary(probe, question, { link: { cluster: access }, findings: [], settleMs: 100 })
    ).steps.at(-1)!;
    assert.deepEqual([last.step, last.status, last.rule], ['cached', 'broken', 'cache-out-of-date']);
  });
});
