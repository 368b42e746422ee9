import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { EventEntry, HistoryEntry } from '../../../src/protocol/history';
import { Cluster } from '../../../dev/cluster';
import { eventually } from '../../../dev/eventually';
import { Relay } from '../../bed/relay';
import { fakeAutoscaler } from '../../bed/rivals';
import { Observer, type Scene, Stage } from '../../bed/scenarios';
import { healthy, healthyPoller } from '../../bed/scenarios/healthy';
import { expireWatch } from '../../bed/scenarios/seeds';

const MINUTES = Number(process.env.CACHEGLASS_SOAK_MINUTES ?? 10);
const PRIMARIES = 12;
const POLLERS = 4;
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

function isScaling({ changes = [] }: EventEntry): boolean {
  const paths = changes.map(({ path }) => path);
  return paths.sort().join() === '/metadata/generation,/spec/replicas';
}

describe('a healthy operator', () => {
  it(`raises nothing in ${MINUTES} minutes of churn, slow reconciles, polling, autoscaling, restarts, expired versions and recycled watches`, async function () {
    this.timeout((MINUTES + 6) * 60_000);
    const cluster = await Cluster.start();
    const relay = await Relay.to(cluster.ports.api);
    const stage = await Stage.start([healthy, healthyPoller], 'fixed', {
      cluster,
      server: `https://127.0.0.1:${relay.port}`,
    });
    const [scene, poller] = stage.scenes;
    const observer = new Observer(stage, { withCluster: true });
    try {
      await scene.play();
      const pollerOf = (step: number) => ({ name: `poller-${step % POLLERS}`, namespace: poller.namespace });
      for (let step = 0; step < POLLERS; step++)
        fakeAutoscaler({ api: cluster.api, operator: stage.operator }, pollerOf(step), 2500);
      const end = Date.now() + MINUTES * 60_000;
      const counts = { changes: 0, restarts: 0, reconciles: 0, expired: 0, watches: 0, polls: 0, slow: 0 };
      const scalers: (string | undefined)[] = [];
      const count = (entry: HistoryEntry) => {
        if (entry.type === 'reconcile') counts[entry.outcome === 'rescheduled' ? 'polls' : 'reconciles']++;
        if (entry.type === 'reconcile' && entry.at - entry.startedAt >= 8000) counts.slow++;
        // Nobody owns the replicas, so the server keeps no record of who scales.
        if (entry.type === 'event' && isScaling(entry)) scalers.push(entry.manager);
        if (entry.type === 'watch' && entry.action === 'watch') counts.watches++;
        if (entry.type === 'watch' && entry.error?.code === 410) counts.expired++;
      };
      const churn = async () => {
        for (let step = 0, after = 0; Date.now() < end; step++) {
          // Changes fail while the API server is down.
          const edited = { ...poller.primary, metadata: pollerOf(step / 3), spec: { revision: step } };
          await Promise.all([change(scene, step), step % 3 === 0 && cluster.api.apply(edited)]).then(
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
      console.log(`    ${JSON.stringify({ ...counts, scalings: scalers.length, looks: observer.looks })}`);
      assert.deepEqual(observer.seen, []);
      assert.ok(counts.restarts > 0 && counts.expired > 0 && counts.reconciles > counts.changes / 4);
      assert.ok(counts.polls > 0 && counts.slow > 0 && scalers.length > POLLERS);
      assert.deepEqual([...new Set(scalers)], [undefined]);
    } finally {
      await observer.stop();
      await stage.operator.stop();
      relay.close();
      await cluster.stop();
    }
  });
});
