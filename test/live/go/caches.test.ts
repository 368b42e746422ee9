import assert from 'node:assert/strict';
import type { Manifest } from '../../../dev/api';
import { eventually } from '../../../dev/eventually';
import { sharedCluster } from '../../../dev/cluster';
import { buildGo, GO_BUILD_TIMEOUT, type GoSampleOptions, startGoSample } from '../../bed/go';
import { Bench, GROUP } from '../../conformance';

describe("a Go operator's caches", () => {
  let bench: Bench;
  before(function () {
    this.timeout(GO_BUILD_TIMEOUT);
    return buildGo('operator');
  });
  beforeEach(() => (bench = new Bench()));
  afterEach(async () => {
    bench.client?.close();
    await bench.subject?.operator.stop();
  });

  const start = async (options: GoSampleOptions) =>
    bench.open(await startGoSample({ group: GROUP, ...options }));
  const sourceOf = (kind: string) =>
    eventually(async () => {
      const source = (await bench.client.read('state', {})).sources.find(({ type }) => type.kind === kind);
      assert.ok(source?.informers.every(({ synced }) => synced));
      return source!;
    });

  it('say what started them, with the line of a read that did', async () => {
    await start({ args: ['-scenario=forbidden'] });
    await bench.settled('reader');
    const origins = [];
    for (const kind of ['Widget', 'ConfigMap', 'Role']) {
      const { startedBy } = await sourceOf(kind);
      origins.push([startedBy?.via, startedBy?.code?.function]);
    }
    assert.deepEqual(origins, [
      ['watch', undefined],
      ['index', 'main.setUp'],
      ['get', 'main.(*WidgetReconciler).reconcileScenario'],
    ]);
  });

  it("give each informer's own selector where they differ by namespace", async () => {
    const { api } = await sharedCluster();
    const namespaces = [await api.namespace('a'), await api.namespace('b')];
    await start({ namespaces, args: ['-scenario=selector-by-namespace'] });
    const { labelSelector, informers } = await sourceOf('Secret');
    assert.deepEqual(
      [labelSelector, informers.map((each) => [each.namespace, each.labelSelector])],
      [undefined, namespaces.map((namespace) => [namespace, `home=${namespace}`])],
    );
  });

  it("name their API server where it is not the operator's own, as do requests, leases among them", async () => {
    // The same server under another name stands in for a second one.
    const { url } = await sharedCluster();
    const second = url.replace('127.0.0.1', 'localhost');
    await start({ args: ['-scenario=two-clusters', `-second=${second}`, '-elect'] });
    const servers = [(await sourceOf('Widget')).server, (await sourceOf('Namespace')).server];
    assert.deepEqual([(await bench.client.read('state', {})).server, ...servers], [url, undefined, second]);
    await eventually(async () => {
      const { items } = await bench.client.read('requests', {});
      const seen = items.map(({ verb, plural, server }) => `${verb} ${plural} ${server ?? 'here'}`);
      for (const request of ['create leases here', 'create events here', `watch namespaces ${second}`])
        assert.ok(seen.includes(request), seen.join());
    });
  });

  it('do not pass for all that it asks of the server, when it has a client of its own', async () => {
    await start({ args: ['-scenario=own-client'] });
    assert.equal((await bench.client.read('requests', {})).complete, false);
  });

  it('are read by every route while the operator changes their objects in a tight loop', async () => {
    await start({ args: ['-scenario=mutate'] });
    const { client, subject, maps } = bench;
    const configMap = (name: string, colour: string) =>
      bench.manifest('ConfigMap', name, { data: { colour } }, { labels: { tier: 'front' } });
    const { metadata } = await bench.api.apply(configMap('scribbled', 'blue'));
    await eventually(async () => {
      const { summary, body } = await client.read('object', { source: maps, key: bench.key('scribbled') });
      assert.deepEqual(
        [summary?.resourceVersion, (body as Manifest).data],
        [metadata.resourceVersion, { colour: 'scribbled' }],
      );
    });
    await bench.api.apply(configMap('spinning', 'blue'));
    let changing = 0;
    for (let round = 0; round < 20; round++) {
      await bench.api.apply(configMap('updated', `shade ${round}`));
      for (const source of [maps, `${maps}:unstructured`, maps, `${maps}:unstructured`]) {
        const [{ body, omitted }] = await Promise.all([
          client.read('object', { source, key: bench.key('spinning') }),
          client.read('objects', { source, labelSelector: '!7' }),
          client.read('memory', { source }),
          client.read('history', { limit: 10 }),
          client.read('state', {}),
        ]).catch((error: Error) =>
          assert.fail(/fatal error[^]{0,3000}/.exec(subject.operator.output)?.[0] ?? error),
        );
        if (omitted) assert.match(omitted, /keeps changing it in the cache/);
        if (omitted || Object.keys((body as Manifest | undefined)?.data ?? {}).length > 1) changing++;
      }
    }
    assert.ok(changing > 10 && subject.operator.alive, `${changing} reads met the changes`);
  });
});
