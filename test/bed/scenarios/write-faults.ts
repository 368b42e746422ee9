import assert from 'node:assert/strict';
import { JOSDK_5 } from '../../../dev/java';
import { fakeAutoscaler, limitStatus } from '../rivals';
import { CONFLICT } from './checks';
import type { Scenario } from './scenario';
import type { Scene } from './scene';

const create = (scene: Scene) => scene.create();

async function deploymentOf(scene: Scene) {
  return (await scene.api.get(scene.object('Deployment')))!;
}

async function keepsRolling(scene: Scene): Promise<void> {
  assert.ok((await deploymentOf(scene)).metadata.generation > 3);
}

/** Faults in what a reconcile writes. */
export const writeFaults: Scenario[] = [
  {
    name: 'SaltedPods',
    josdk: JOSDK_5,
    live: ['desired-never-matches'],
    says: /Server with a new value in spec\.template\.spec\.containers\[0\]\.args\[0\].*replaces the pods/,
    provoke: create,
    symptom: keepsRolling,
    repair: (scene) => scene.api.delete(scene.primary),
  },
  {
    name: 'PinnedReplicas',
    josdk: JOSDK_5,
    live: ['field-fight'],
    says: /spec\.replicas of Deployment.*Server, and the field manager autoscaler keeps/,
    async provoke(scene) {
      await scene.create();
      fakeAutoscaler({ api: scene.api, operator: scene.stage.operator }, scene.object('Deployment').metadata);
    },
    async symptom(scene) {
      await keepsRolling(scene);
      assert.equal((await deploymentOf(scene)).spec.replicas, 1);
    },
    works: async (scene) => assert.ok((await deploymentOf(scene)).metadata.generation > 10),
    repair: (scene) => scene.api.delete(scene.primary),
  },
  {
    name: 'TwoPainters',
    josdk: JOSDK_5,
    live: ['field-fight'],
    says: /data\.colour of ConfigMap.*and the controller twopainters-theme in \S+ \(TwoPainters\.java:\d+\) keeps/,
    provoke: create,
    async symptom(scene) {
      const version = async () => (await scene.api.get(scene.object('ConfigMap')))!.metadata.resourceVersion;
      const seen = new Set<string>();
      await scene.until(async () => assert.ok(seen.add(await version()).size > 3));
    },
    repair: (scene) => scene.api.delete(scene.primary),
  },
  {
    name: 'OvertakenUpdate',
    josdk: JOSDK_5,
    live: ['stale-write'],
    says: /\(OvertakenUpdate\.java:26\)\. The last sent version \d+, and the same reconcile in \S+ \(OvertakenUpdate\.java:24\)/,
    provoke: create,
    symptom: CONFLICT,
  },
  {
    name: 'OldCrd',
    josdk: JOSDK_5,
    live: ['fields-dropped'],
    says: /\(Report\.java:\d+\), and the server accepts the write and discards status\.found\. The installed CRD/,
    prepare: (scene) =>
      limitStatus(scene.api, `sites.${scene.group}`, {
        observedGeneration: 'integer',
        ...(!scene.isFaulty && { found: 'integer' }),
      }),
    async provoke(scene) {
      await scene.until(() => assert.match(scene.log, /Started/));
      await scene.create();
    },
    symptom: async (scene) => assert.equal((await scene.reconciled()).status.found, undefined),
    works: async (scene) => assert.equal((await scene.reconciled()).status.found, 1),
    async repair(scene) {
      await limitStatus(scene.api, `sites.${scene.group}`, {
        observedGeneration: 'integer',
        found: 'integer',
      });
      await scene.until(async () => {
        await scene.touch();
        assert.equal((await scene.reconciled()).status.found, 1);
      });
    },
  },
  {
    name: 'StatusInUpdate',
    josdk: JOSDK_5,
    live: ['fields-dropped'],
    says: /sets status\S* and writes the object itself in \S+ \(StatusInUpdate\.java:23\).*patchStatus/,
    provoke: create,
    async symptom(scene) {
      assert.match(scene.log, /Started/);
      assert.equal((await scene.api.get(scene.primary))!.status, undefined);
    },
  },
  {
    name: 'AnnotationInStatus',
    josdk: JOSDK_5,
    live: ['fields-dropped'],
    says: /sets metadata\.annotations\S* and writes only its status.*patchResourceAndStatus/,
    symptom: async (scene) =>
      assert.equal((await scene.reconciled()).metadata.annotations?.checksum, undefined),
    works: async (scene) => assert.equal((await scene.reconciled()).metadata.annotations?.checksum, '1'),
  },
];
