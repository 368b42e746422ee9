import assert from 'node:assert/strict';
import { JOSDK_4, JOSDK_5 } from '../../../dev/java';
import { CONFLICT, isDeleted, stuckAfter } from './checks';
import type { Scenario } from './scenario';
import type { Scene } from './scene';

/** The API server rebuilds its watch cache for a kind whose CRD changes, and the new one has no older versions. */
export async function expireWatch(scene: Scene): Promise<void> {
  const name = `${scene.primary.kind.toLowerCase()}s.${scene.group}`;
  const path = `/apis/apiextensions.k8s.io/v1/customresourcedefinitions/${name}`;
  const value = `Changed at ${Date.now()}`;
  const patch = [{ op: 'add', path: '/spec/versions/0/schema/openAPIV3Schema/description', value }];
  await scene.api.request('PATCH', path, patch, 'application/json-patch+json');
}

/** The faults behind the bug reports that Cacheglass was first built to answer. */
export const seeds = {
  fatJar: {
    name: 'FatJar',
    josdk: JOSDK_4,
    fatJar: true,
    live: ['unmerged-service-files', 'watch-stuck-expired'],
    source: 'unmerged-service-files',
    says: /ServicesResourceTransformer/,
    async provoke(scene) {
      await scene.create();
      await scene.reconciled();
      await expireWatch(scene);
      // The old watch lasts until the server has drained the old cache, and would still deliver a change.
      await scene.until(() =>
        assert.match(scene.stage.operator.output, /too old resource version|due to http gone/),
      );
      await scene.touch();
    },
    async symptom(scene) {
      assert.match(scene.stage.operator.output, /not a status but .*too old resource version/);
      assert.equal(await scene.isReconciled(), false);
    },
  },
  equalsIgnoresMetadata: {
    name: 'EqualsIgnoresMetadata',
    josdk: JOSDK_5,
    live: ['equals-ignores-identity', 'create-conflict'],
    source: 'equals-ignores-identity',
    says: /found 20 Connector objects in the cache and returned 1\b/,
    symptom: CONFLICT,
  },
  activationWithCleanup: {
    name: 'ActivationWithCleanup',
    josdk: '4.6.1',
    fixedJosdk: JOSDK_4,
    live: ['activation-breaks-cleanup', 'deletion-stuck'],
    source: 'activation-breaks-cleanup',
    says: /4\.7\.1/,
    /** Restarts its stage. */
    async provoke(scene) {
      await scene.create();
      await scene.reconciled();
      await scene.stage.operator.stop();
      await scene.api.delete(scene.primary);
      scene.stage.startOperator();
    },
    symptom: stuckAfter(/no event source found/),
    works: isDeleted,
  },
  clusterScopedDependent: {
    name: 'ClusterScopedDependent',
    josdk: '4.8.1',
    live: ['mapper-scope-mismatch', 'create-conflict'],
    source: 'mapper-scope-mismatch',
    says: /Tenant is cluster-scoped.*SecondaryToPrimaryMapper with Mappers\.fromOwnerReference\(true\)/,
    symptom: CONFLICT,
  },
  clusterScopedInformer: {
    name: 'ClusterScopedInformer',
    josdk: JOSDK_5,
    live: ['mapper-scope-mismatch', 'create-conflict'],
    source: 'mapper-scope-mismatch',
    says: /Tenant is cluster-scoped.*Mappers\.fromOwnerReferences\(Tenant\.class, true\)/,
    symptom: CONFLICT,
  },
} satisfies Record<string, Scenario>;
