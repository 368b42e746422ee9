import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { Cluster, sharedCluster } from '../../../dev/cluster';
import { Relay } from '../../bed/relay';
import { Observer, Stage } from '../../bed/scenarios';
import { healthy } from '../../bed/scenarios/healthy';

describe('caches that freeze with no error', () => {
  let cleanups: (() => unknown)[] = [];
  afterEach(async () => {
    for (const cleanup of cleanups.reverse()) await cleanup();
    cleanups = [];
  });

  async function observeHealthy(options) {
    const stage = await Stage.start([healthy], 'fixed', options);
    const observer = new Observer(stage, { withCluster: true });
    cleanups.push(
      () => stage.operator.stop(),
      () => observer.stop(),
    );
    const [scene] = stage.scenes;
    await scene.play();
    await scene.until(() => assert.equal(observer.unsettled, false));
    assert.deepEqual(observer.seen, []);
    return { scene, observer };
  }

  function report(observer: Observer, since: number) {
    console.log(
      `    Diagnosed ${(Math.max(0, observer.seen[0].at - since) / 1000).toFixed(1)} s after the fault showed`,
    );
  }

  it('finds a stalled connection by comparing with the cluster, until it is back', async () => {
    const cluster = await sharedCluster();
    const relay = await Relay.to(cluster.ports.api);
    cleanups.push(() => relay.close());
    const { scene, observer } = await observeHealthy({ server: `https://127.0.0.1:${relay.port}` });
    relay.stall();
    await scene.touch();
    await scene.api.delete(scene.object('ConfigMap'));
    await scene.api.apply(scene.object('Secret', { name: 'new' }));
    const since = Date.now();
    await scene.until(() => {
      const findings = observer.findingsOf(scene);
      assert.deepEqual(new Set(findings.map(({ rule }) => rule)), new Set(['cache-out-of-date']));
      const messages = findings.map(({ message }) => message).join('\n');
      assert.match(messages, /Site cache has an old version of/);
      assert.match(messages, /ConfigMap cache still holds the deleted/);
      assert.match(messages, /Secret cache lacks \S+\/new/);
    });
    assert.equal(await scene.isReconciled(), false);
    report(observer, since);
    relay.cut();
    await scene.reconciled();
    await scene.until(() => assert.deepEqual(observer.findingsOf(scene), []));
  });

  it('finds a watch that waits for a version which a restored server has not reached', async () => {
    const cluster = await Cluster.start();
    cleanups.push(() => cluster.stop());
    const filler = {
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { name: 'filler', namespace: 'default' },
    };
    for (let count = 0; count < 400; count++)
      await cluster.api.apply({ ...filler, data: { count: `${count}` } });
    // The service account would not survive the loss of etcd.
    const { scene, observer } = await observeHealthy({ cluster, token: cluster.token });
    await cluster.stop();
    rmSync(cluster.file('etcd'), { recursive: true });
    cluster.startEtcd();
    await cluster.startApiServer();
    const since = Date.now();
    await scene.until(() => {
      const finding = observer.findingsOf(scene).find(({ rule }) => rule === 'watch-stuck-ahead');
      assert.match(
        finding?.message ?? JSON.stringify(observer.findings),
        /waits at resourceVersion \d+, but the API server is only at \d+/,
      );
    });
    report(observer, since);
  });
});
