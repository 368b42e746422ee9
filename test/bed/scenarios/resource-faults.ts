import assert from 'node:assert/strict';
import type { Api } from '../../../dev/api';
import { JOSDK_5 } from '../../../dev/java';
import type { Scenario } from './scenario';
import type { Scene } from './scene';

const allow = (scene: Scene, resource: string) =>
  scene.grant(resource, { apiGroups: [''], resources: [resource] }, scene.namespace);

/** One Secret with the label `use=licence`, among 5 MiB of others. */
export async function fillWithSecrets(api: Api, namespace: string, licence: string): Promise<void> {
  const secret = (name: string, labels: object, value: string) =>
    api.apply({
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: { name, namespace, labels },
      stringData: { value },
    });
  await secret(licence, { use: 'licence' }, 'granted');
  for (let number = 0; number < 40; number++) await secret(`release-${number}`, {}, 'x'.repeat(100_000));
}

/** Faults in what an operator does with the objects that it reads and writes. */
export const resourceFaults: Scenario[] = [
  {
    name: 'ApplyWithoutPermission',
    josdk: JOSDK_5,
    live: ['missing-permission'],
    says: /may not patch serviceaccounts in apply-without.*verbs: \["create", "patch"\]/,
    lines: ['serverSideApply()'],
    prepare: async (scene) => scene.isFaulty || allow(scene, 'serviceaccounts'),
    provoke: (scene) => scene.create(),
    symptom: /serviceaccounts "web" is forbidden/,
    repair: (scene) => allow(scene, 'serviceaccounts').then(() => scene.touch()),
  },
  {
    name: 'SwallowedRefusal',
    josdk: JOSDK_5,
    live: ['missing-permission'],
    says: /may not list endpoints in swallowed-refusal.*No reconcile fails/,
    lines: ['.endpoints()'],
    prepare: async (scene) => scene.isFaulty || allow(scene, 'endpoints'),
    symptom: /No endpoints: 403/,
    // The request is not sent again, so only the cluster can tell.
    repair: (scene) => allow(scene, 'endpoints'),
  },
  {
    name: 'MapperReadsAbsentLabel',
    josdk: JOSDK_5,
    live: ['mapper-threw'],
    says: /failed on ConfigMap \S+\/stray with .*String\.trim.* in MapperReadsAbsentLabel\.siteOf/,
    lines: ['site.trim()'],
    async provoke(scene) {
      await scene.create();
      await scene.reconciled();
      await scene.api.apply(scene.object('ConfigMap', { name: 'stray' }));
    },
    symptom: async (scene) => assert.match(scene.stage.operator.output, /MapperReadsAbsentLabel\.siteOf/),
    async repair(scene) {
      // An update maps the old object too, so only the second one is handled.
      for (const site of ['first', scene.namespace])
        await scene.api.apply(scene.object('ConfigMap', { name: 'stray', labels: { site } }));
    },
  },
  {
    name: 'SecondaryChangedInPlace',
    josdk: JOSDK_5,
    live: ['cache-mutated'],
    says: /cached ConfigMap \S+ in place: .* differ in data\.colour and metadata\.labels\.tier\./,
    needsCluster: true,
    prepare: (scene) =>
      scene.api.apply(scene.object('ConfigMap', { labels: { tier: 'web' } }, { data: { colour: 'green' } })),
    symptom: (scene) => scene.reconciled(),
  },
  {
    name: 'EverySecretCached',
    josdk: JOSDK_5,
    live: ['oversized-cache'],
    says: /Secret cache holds 41 objects, about .* use 1 of them.*such as use=licence; or drop data/,
    lines: ['new InformerEventSource<>'],
    prepare: (scene) => fillWithSecrets(scene.api, scene.namespace, scene.namespace),
    symptom: (scene) => scene.reconciled(),
  },
];
