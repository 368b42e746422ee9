import { countButtons, objectLink, outcomeOf } from './card';
import { button, type Child, element, stateIcon } from './dom';
import { send } from './editor-link';
import type { Graph, GraphNode } from './messages';

/** Everything about one node, uncut. */
export function details(node: GraphNode, graph: Graph, select: (id: string | undefined) => void): Child[] {
  const { id, state, status, className, error, objects = [] } = node;
  const link = { class: 'link' };
  const neighbours = (near: 'from' | 'to', far: 'from' | 'to'): Child[] =>
    graph.nodes
      .filter((other) => graph.edges.some((edge) => edge[near] === id && edge[far] === other.id))
      .map((other) => button(`${far} ${other.id}`, link, () => select(other.id), other.label));
  const conditions = node.conditions.map((condition) => {
    const { label } = condition;
    const open = (): void => send({ type: 'openCondition', node: id, label });
    const attributes = { ...link, title: condition.className ?? label };
    return element(
      'span',
      {},
      button(`condition ${label}`, attributes, open, label),
      graph.kind && !node.counts && `: ${outcomeOf(condition)}`,
    );
  });
  const facts: [string, Child[]][] = [
    [
      'Error',
      error ? [element('span', {}, error.summary), element('pre', { class: 'quiet' }, error.detail)] : [],
    ],
    ['Primaries', countButtons(node, true)],
    [
      'Class',
      node.undeclared
        ? []
        : [button('class', link, () => send({ type: 'openClass', node: id }), className ?? node.label)],
    ],
    [node.kind ?? 'Objects', objects.map((key) => objectLink(id, key, link))],
    ['Conditions', conditions],
    ['Depends on', neighbours('to', 'from')],
    ['Needed by', neighbours('from', 'to')],
  ];
  return [
    element(
      'div',
      { class: 'row heading' },
      state && stateIcon(state),
      element('h2', {}, node.label),
      element('span', { class: 'quiet' }, status),
      button('close', { class: 'flat end' }, () => select(undefined), 'Close'),
    ),
    element(
      'dl',
      {},
      ...facts.flatMap(([name, values]) =>
        values.length ? [element('dt', {}, name), element('dd', {}, ...values)] : [],
      ),
    ),
  ];
}
