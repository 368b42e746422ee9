// Other writers, which this control plane lacks, and a CRD that is older than its operator.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Api, Manifest } from '../../dev/api';
import type { Child } from '../../dev/processes';

const MERGE = 'application/merge-patch+json';

/** Patches an object again and again under a field manager, for as long as the operator runs. */
export function keepPatching(
  { api, operator }: { api: Api; operator: Child },
  { apiVersion, kind, metadata }: Manifest,
  { manager, subresource = '', everyMs }: { manager: string; subresource?: string; everyMs: number },
  patchOf: (turn: number) => object,
): void {
  const patch = async (turn: number) => {
    const path = `${await api.collectionPath(apiVersion, kind, metadata.namespace)}/${metadata.name}`;
    await api.request('PATCH', `${path}${subresource}?fieldManager=${manager}`, patchOf(turn), MERGE);
  };
  void (async () => {
    for (let turn = 0; operator.alive; turn++) {
      // The object may not exist yet, and the server may be restarting.
      await patch(turn).catch(() => undefined);
      await sleep(everyMs, undefined, { ref: false });
    }
  })();
}

/** Stands for a HorizontalPodAutoscaler: it sets the replicas through the scale subresource. */
export function fakeAutoscaler(
  place: { api: Api; operator: Child },
  metadata: Manifest['metadata'],
  everyMs = 1000,
): void {
  const deployment = { apiVersion: 'apps/v1', kind: 'Deployment', metadata };
  keepPatching(place, deployment, { manager: 'autoscaler', subresource: '/scale', everyMs }, (turn) => ({
    spec: { replicas: 3 + (turn % 3) },
  }));
}

/** Gives a kind's status these fields and no others. */
export async function limitStatus(api: Api, crd: string, types: Record<string, string>): Promise<void> {
  const properties = Object.fromEntries(Object.entries(types).map(([name, type]) => [name, { type }]));
  const spec = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
  const value = { type: 'object', properties: { spec, status: { type: 'object', properties } } };
  await api.request(
    'PATCH',
    `/apis/apiextensions.k8s.io/v1/customresourcedefinitions/${crd}`,
    [{ op: 'replace', path: '/spec/versions/0/schema/openAPIV3Schema', value }],
    'application/json-patch+json',
  );
}
