import type { NodeResult, NodeState, RunKind, WorkflowRun } from '../../../src/protocol/primaries';
import type { Workflow, WorkflowNode } from '../../../src/protocol/state';

export const MARKUP = '<img src=x onerror="alert(1)"> **b** [c](command:d) $(bug) `e` | "f"';

export function node(
  name: string,
  dependsOn: string[] = [],
  kind = 'ConfigMap',
  conditions = {},
): WorkflowNode {
  return { name, dependsOn, type: { kind }, conditions, code: { className: `shop.${kind}Dependent` } };
}

export function result(name: string, state: NodeState, more: Partial<NodeResult> = {}): NodeResult {
  return { name, state, conditions: {}, ...more };
}

export function run(kind: RunKind, ...nodes: NodeResult[]): WorkflowRun {
  return { workflow: 'managed', kind, at: 1, nodes };
}

export const diamond: Workflow = {
  id: 'managed',
  nodes: [
    node('space', [], 'Namespace'),
    node('role', ['space'], 'Role', { ready: { className: 'shop.Granted' } }),
    node('account', ['space'], 'ServiceAccount'),
    node('binding', ['role', 'account'], 'RoleBinding', { activation: {}, precondition: {} }),
    node('server', ['binding'], 'Deployment'),
    node('monitor', [], 'ServiceMonitor', { activation: {} }),
  ],
};

export const roleFailed = run(
  'reconcile',
  result('space', 'ready', { objects: ['east'] }),
  result('role', 'failed', {
    error: { type: 'x.KubernetesClientException', code: 409, message: 'roles "admin" already exists' },
  }),
  result('account', 'ready', { objects: ['east/builder'] }),
  result('binding', 'waiting', { waitingFor: ['role'] }),
  result('server', 'waiting', { waitingFor: ['binding'] }),
  result('monitor', 'inactive', { conditions: { activation: false } }),
);

/** A wide fan, a few layers below it, and some dependents without edges. */
export const fifty: Workflow = {
  id: 'managed',
  nodes: Array.from({ length: 50 }, (_, index) => {
    const parents =
      index === 0 || index > 44
        ? []
        : index < 25
          ? [0]
          : [1 + (index % 4), ...(index > 34 ? [index - 9] : [])];
    return node(
      `part-${index}`,
      parents.map((parent) => `part-${parent}`),
    );
  }),
};
