import assert from 'node:assert/strict';
import { JOSDK_5 } from '../../../dev/java';
import type { Scenario } from './scenario';

const core = (resource: string) => ({ apiGroups: [''], resources: [resource] });

/** Faults in what an informer asks of the API server. */
export const accessFaults: Scenario[] = [
  {
    name: 'RoleInWrongNamespace',
    josdk: JOSDK_5,
    live: ['missing-watch-permission'],
    says: /may not list services in role-in-wrong-namespace.*resources: \["services"\].*RoleBinding/,
    prepare: (scene) =>
      scene.grant('services', core('services'), scene.isFaulty ? 'default' : scene.namespace),
    symptom: /services is forbidden/,
    repair: (scene) => scene.grant('services', core('services'), scene.namespace),
  },
  {
    name: 'WatchWiderThanRole',
    josdk: JOSDK_5,
    live: ['missing-watch-permission'],
    says: /may not list serviceaccounts across the cluster.*ClusterRoleBinding/,
    prepare: (scene) => scene.grant('accounts', core('serviceaccounts'), scene.namespace),
    provoke: (scene) => scene.create(),
    symptom: async (scene) => assert.match(scene.stage.operator.output, /serviceaccounts is forbidden/),
  },
  {
    name: 'OptionalKindWatched',
    josdk: JOSDK_5,
    live: ['informer-stopped'],
    says: /has never synced.*does not serve monitors/,
    symptom: /monitors.*Not Found/,
  },
  {
    name: 'UnreadablePrimary',
    josdk: JOSDK_5,
    live: ['informer-stopped'],
    says: /has stopped.*Site unreadable-primary\S+ does not fit the class.*"5m".* value \(through/,
    async provoke(scene) {
      await scene.create();
      await scene.reconciled();
      await scene.api.patch(scene.primary, { spec: { timeout: '5m' } });
    },
    symptom: /An informer stopped[^]*Cannot deserialize/,
  },
  {
    name: 'SecretsCachedTwice',
    josdk: JOSDK_5,
    live: ['duplicate-cache'],
    says: /2 informers hold the same Secret objects.*120 extra copies/,
    async prepare(scene) {
      const secret = (number: number) =>
        scene.object('Secret', { name: `login-${number}`, labels: { use: 'login' } });
      await Promise.all(Array.from({ length: 120 }, (_, number) => scene.api.apply(secret(number))));
    },
    symptom: (scene) => scene.reconciled(),
  },
];
