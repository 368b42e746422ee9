import type { ConditionWiring, DependentWiring, WorkflowWiring } from '../../model/wiring';
import type { Graph, GraphEdge, GraphNode } from '../../webview/graph';
import { shortName } from '../../model/operator/entry-wording';

/** The dependents by node id. A name that is declared twice, a fault in itself, still gets two nodes. */
export function dependentsById({ dependents }: WorkflowWiring): Map<string, DependentWiring> {
  const byId = new Map<string, DependentWiring>();
  for (const dependent of dependents) {
    const name = dependent.name ?? dependent.className ?? 'unnamed';
    byId.set(byId.has(name) ? `${name} (${byId.size + 1})` : name, dependent);
  }
  return byId;
}

export function conditionsOf({ conditions }: DependentWiring): [label: string, ConditionWiring][] {
  return (['activation', 'reconcile', 'ready', 'delete'] as const).flatMap((kind) =>
    conditions[kind] ? [[kind === 'reconcile' ? 'precondition' : kind, conditions[kind]]] : [],
  );
}

export function sourceGraph(workflow: WorkflowWiring): Graph {
  const declared = dependentsById(workflow);
  const nodes = [...declared].map(([id, dependent]): GraphNode => ({
    id,
    label: shortName(id),
    kind: dependent.kind ?? dependent.type?.kind,
    className: dependent.className,
    conditions: conditionsOf(dependent).map(([label, { className }]) => ({ label, className })),
  }));
  const edges: GraphEdge[] = [];
  for (const [to, { dependsOn }] of declared) {
    for (const { name: from, complete } of dependsOn) {
      if (!declared.has(from) && !complete) continue;
      if (!nodes.some(({ id }) => id === from))
        nodes.push({ id: from, label: from, conditions: [], undeclared: true });
      if (!edges.some((edge) => edge.from === from && edge.to === to)) edges.push({ from, to });
    }
  }
  return { nodes, edges };
}
