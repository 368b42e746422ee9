import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { HistoryEntry } from '../../../src/protocol/history';
import { Cluster } from '../../../dev/cluster';
import { eventually } from '../../../dev/eventually';
import { Relay } from '../../bed/relay';
import { Observer, type Scene, Stage } from '../../bed/scenarios';
import { healthy } from '../../bed/scenarios/healthy';
import { expireWatch } from '../../bed/scenarios/seeds';

const MINUTES = Number(process.env.CACHEGLASS_SOAK_MINUTES ?? 10);
const PRIMARIES = 12;
const CHANGE_INTERVAL_MS = 400;
const UPSET_INTERVAL_MS = 35_000;

/** One change of each sort in turn, as users and other controllers make them. */
function change(scene: Scene, step: number): Promise<unknown> {
  const name = `site-${step % PRIMARIES}`;
  const primary = { ...scene.primary, metadata: { name, namespace: scene.namespace } };
  const changes = [
    () => scene.api.apply({ ...primary, spec: { targetName: name, revision: step } }),
    () => scene.api.apply(scene.object('Secret', { name }, { stringData: { step: `${step}` } })),
    () => scene.api.delete(scene.object('ConfigMap', { name })),
    () => scene.api.apply({ ...primary, spec: { targetName: name, revision: step } }),
    () => scene.api.delete(scene.object('Secret', { name })),
    () => scene.api.delete(scene.object('Role', { name })),
    async () => {
      await scene.api.delete(primary);
      // This cluster has no garbage collector.
      await eventually(async () => assert.equal(await scene.api.get(primary), undefined), 3000);
      await scene.api.delete(scene.object('ConfigMap', { name }));
    },
  ];
  return changes[step % changes.length]();
}

describe('a healthy operator', () => {
  it(`raises nothing in ${MINUTES} minutes of churn, restarts, expired versions and recycled watches`, async function () {
    this.timeout((MINUTES + 6) * 60_000);
    const cluster = await Cluster.start();
    const relay = await Relay.to(cluster.ports.api);
    const stage = await Stage.start([healthy], 'fixed', {
      cluster,
      server: `https://127.0.0.1:${relay.port}`,
    });
    const [scene] = stage.scenes;
    const observer = new Observer(stage, { withCluster: true });
    try {
      await scene.play();
      const end = Date.now() + MINUTES * 60_000;
      const counts = { changes: 0, restarts: 0, reconciles: 0, expired: 0, watches: 0 };
      const count = (entry: HistoryEntry) => {
        if (entry.type === 'reconcile') counts.reconciles++;
        if (entry.type === 'watch' && entry.action === 'watch') counts.watches++;
        if (entry.type === 'watch' && entry.error?.code === 410) counts.expired++;
      };
      const churn = async () => {
        for (let step = 0, after = 0; Date.now() < end; step++) {
          // Changes fail while the API server is down.
          await change(scene, step).then(
            () => counts.changes++,
            () => undefined,
          );
          const { items } = await observer.connection!.client.read('history', { after, limit: 1000 });
          items.forEach(count);
          after = items.at(-1)?.seq ?? after;
          await sleep(CHANGE_INTERVAL_MS);
        }
      };
      const restart = async () => {
        await cluster.stopApiServer();
        await cluster.startApiServer();
        counts.restarts++;
      };
      const upsets = [
        () => expireWatch(scene),
        restart,
        () => relay.cut(),
        () => expireWatch(scene),
        () => relay.cut(),
      ];
      const upset = async () => {
        for (let step = 0; Date.now() + UPSET_INTERVAL_MS < end; step++) {
          await sleep(UPSET_INTERVAL_MS);
          await upsets[step % upsets.length]();
        }
      };
      await observer.lookAgain();
      await Promise.all([churn(), upset()]);
      await scene.touch();
      await scene.reconciled();
      await observer.lookAgain();
      console.log(`    ${JSON.stringify({ ...counts, looks: observer.looks })}`);
      assert.deepEqual(observer.seen, []);
      assert.ok(counts.restarts > 0 && counts.expired > 0 && counts.reconciles > counts.changes / 4);
    } finally {
      await observer.stop();
      await stage.operator.stop();
      relay.close();
      await cluster.stop();
    }
  });
});
