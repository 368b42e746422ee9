// The library operator: a correct one, for tests of the client and for benchmarks.
import assert from 'node:assert/strict';
import { packageFile } from '../../src/package-files';
import type { Api, Manifest } from '../../dev/api';
import type { Cluster } from '../../dev/cluster';
import { eventually } from '../../dev/eventually';
import { classArgs, compileOperator, JOSDK_5, type OperatorOptions, startOperator } from '../../dev/java';
import type { Child } from '../../dev/processes';

export const LIBRARY_SOURCE = packageFile('test', 'fixtures', 'library');

export async function startLibrary(
  cluster: Cluster,
  namespaces: string[],
  options: Partial<OperatorOptions> = {},
): Promise<Child> {
  const [classpath] = await Promise.all([
    compileOperator([LIBRARY_SOURCE], JOSDK_5),
    cluster.api.defineKind('library.test', 'Rack'),
  ]);
  const operator = startOperator({
    args: classArgs(classpath, 'Library', ...namespaces),
    kubeconfig: cluster.kubeconfig,
    ...options,
  });
  await eventually(() => assert.match(operator.output, /'library' controller started/), 180_000);
  return operator;
}

export function rack(namespace: string, name: string, code = 'open sesame'): Manifest {
  return {
    apiVersion: 'library.test/v1',
    kind: 'Rack',
    metadata: { namespace, name },
    spec: { code: btoa(code) },
  };
}

export function book(
  namespace: string,
  name: string,
  labels: Record<string, string> = {},
  text = 'once upon a time',
): Manifest {
  return { apiVersion: 'v1', kind: 'ConfigMap', metadata: { namespace, name, labels }, data: { text } };
}

/** Waits until the operator has reconciled the rack as it now is, and found this many books. */
export function reconciled(api: Api, object: Manifest, books: number): Promise<void> {
  return eventually(async () => {
    const { metadata, status } = (await api.get(object))!;
    assert.deepEqual(status, { books, generation: metadata.generation });
  });
}
