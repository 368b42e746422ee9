import assert from 'node:assert/strict';
import { JOSDK_5 } from '../../../dev/java';
import { createThenDelete, isDeleted, stuckAfter } from './checks';
import type { Scenario } from './scenario';
import type { Scene } from './scene';

async function pageOf(scene: Scene) {
  const [primary, page] = await Promise.all([scene.reconciled(), scene.api.get(scene.object('ConfigMap'))]);
  return { age: Date.parse(page!.data.renderedAt) - Date.parse(primary.metadata.creationTimestamp) };
}

/** Faults in how reconciles end, repeat and clean up. */
export const lifecycleFaults: Scenario[] = [
  {
    name: 'FailingCleanup',
    josdk: JOSDK_5,
    live: ['deletion-stuck'],
    says: /cleanup fails with "The ledger is missing"/,
    provoke: createThenDelete,
    symptom: stuckAfter(/The ledger is missing/),
    works: isDeleted,
    repair: (scene) => scene.api.patch(scene.primary, { metadata: { finalizers: null } }),
  },
  {
    name: 'FinalizerWithoutPermission',
    josdk: JOSDK_5,
    live: ['missing-permission', 'deletion-stuck'],
    says: /may not (patch|update) sites/,
    async provoke(scene) {
      await scene.create();
      await scene.reconciled();
      // Deleting a namespace takes the operator's role and its primaries in no set order. Open watches go on.
      if (scene.isFaulty) await scene.grant('own', { apiGroups: [scene.group], resources: ['nothing'] });
      await scene.api.delete(scene.primary);
    },
    symptom: stuckAfter(/is forbidden/),
    works: isDeleted,
  },
  {
    name: 'DeletionFilteredOut',
    josdk: JOSDK_5,
    live: ['deletion-stuck'],
    says: /cleanup has not run/,
    provoke: createThenDelete,
    symptom: stuckAfter(/Started/),
    works: isDeleted,
    repair: (scene) => scene.touch(),
  },
  {
    name: 'FewRetries',
    josdk: JOSDK_5,
    live: ['reconcile-failing', 'retries-exhausted'],
    says: /fails with "The theme is missing" in FewRetries\.reconcile \(FewRetries\.java:\d+\)/,
    provoke: (scene) => scene.create(),
    symptom: /Exhausted retries/i,
    async repair(scene) {
      await scene.api.apply(scene.object('ConfigMap', { name: 'theme' }));
      await scene.touch();
    },
  },
  {
    name: 'TimestampLoop',
    josdk: JOSDK_5,
    live: ['reconcile-loop'],
    says: /What differs each time: data\.renderedAt\./,
    async provoke(scene) {
      await scene.until(() => assert.match(scene.log, /Started/));
      await scene.create();
    },
    symptom: async (scene) => assert.ok((await pageOf(scene)).age > 2000),
    works: async (scene) => assert.equal((await pageOf(scene)).age, 0),
    repair: (scene) => scene.api.delete(scene.primary),
  },
  {
    name: 'QuantityNeverMatches',
    josdk: '4.8.1',
    live: ['desired-never-matches'],
    says: /never matches the stored one: the server stores \S+\.requests\.cpu otherwise than it is sent/,
    async provoke(scene) {
      await scene.create();
      for (let run = 0; run < 8; run++) {
        await scene.reconciled();
        await scene.touch();
      }
    },
    async symptom(scene) {
      const { spec } = (await scene.api.get(scene.object('Deployment')))!;
      assert.equal(spec.template.spec.containers[0].resources.requests.cpu, '2');
    },
  },
];
