import assert from 'node:assert/strict';
import { kindsWithoutGeneration } from '../../../src/rules/generation-filter-drops-updates/source';
import { builtInSelectableFields } from '../../../src/source/go/runtime/kinds';
import type { ApiError } from '../../../dev/api';
import { sharedCluster } from '../../../dev/cluster';

const apiVersionOf = (group: string) => (group ? `${group}/v1` : 'v1');

describe("the Go rules' facts about built-in kinds, against the API server", () => {
  it('knows exactly which of the listed fields select each kind', async () => {
    const { api } = await sharedCluster();
    const candidates = [...new Set([...builtInSelectableFields.values()].flat())];
    for (const [key, fields] of builtInSelectableFields) {
      const [group, kind] = key.split('/') as [string, string];
      const collection = await api.collectionPath(apiVersionOf(group), kind);
      const accepts = (field: string) =>
        api.request('GET', `${collection}?limit=1&fieldSelector=${field}%3Dx`).then(
          () => [field],
          ({ code }: ApiError) => (code === 400 ? [] : assert.fail(`${key} ${field}: ${code}`)),
        );
      assert.deepEqual((await Promise.all(candidates.map(accepts))).flat().sort(), fields.toSorted(), key);
    }
  });

  it('knows kinds that get no generation', async () => {
    const { api } = await sharedCluster();
    const namespace = await api.namespace('generation');
    const roleRef = { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: 'view' };
    const required: Record<string, object> = {
      Service: { spec: { ports: [{ port: 80 }] } },
      PersistentVolumeClaim: {
        spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Mi' } } },
      },
      RoleBinding: { roleRef },
      ClusterRoleBinding: { roleRef },
    };
    for (const [group, kinds] of kindsWithoutGeneration) {
      for (const kind of kinds) {
        const collection = await api.collectionPath(
          apiVersionOf(group),
          kind,
          /^(Cluster|Node|Namespace)/.test(kind) ? undefined : namespace,
        );
        const { metadata } = await api.request('POST', `${collection}?dryRun=All`, {
          metadata: { name: 'sample' },
          ...required[kind],
        });
        assert.equal(metadata.generation, undefined, kind);
      }
    }
  });
});
