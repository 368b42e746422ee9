import { h } from 'preact';
import { countButtons, objectLink, outcomeOf } from './card';
import { button, type Child, mark } from './dom';
import type { GraphNode, GraphView } from './graph';

/** Everything about one node, uncut. */
export function details(node: GraphNode, graph: GraphView, select: (id: string | undefined) => void): Child {
  const { id, state, status, className, error, objects = [] } = node;
  const { follow } = graph;
  const link = { class: 'link' };
  const neighbours = (near: 'from' | 'to', far: 'from' | 'to'): Child[] =>
    graph.nodes
      .filter((other) => graph.edges.some((edge) => edge[near] === id && edge[far] === other.id))
      .map((other) => button(link, () => select(other.id), other.label));
  const conditions = node.conditions.map((condition) => {
    const { label } = condition;
    const open = (): unknown => follow({ type: 'openCondition', node: id, label });
    return h(
      'span',
      null,
      button({ ...link, title: condition.className ?? label }, open, label),
      graph.kind && !node.counts && `: ${outcomeOf(condition)}`,
    );
  });
  const openClass = (): unknown => follow({ type: 'openClass', node: id });
  const facts: [string, Child[]][] = [
    ['Error', error ? [h('span', null, error.summary), h('pre', { class: 'quiet' }, error.detail)] : []],
    ['Primaries', countButtons(node, true, follow)],
    ['Class', node.undeclared ? [] : [button(link, openClass, className ?? node.label)]],
    [node.kind ?? 'Objects', objects.map((key) => objectLink(id, key, follow, link))],
    ['Conditions', conditions],
    ['Depends on', neighbours('to', 'from')],
    ['Needed by', neighbours('from', 'to')],
  ];
  return h(
    'aside',
    { 'aria-label': 'Details' },
    h(
      'div',
      { class: 'row' },
      state && mark(node.trouble ?? state),
      h('h3', null, node.label),
      h('span', { class: 'quiet' }, status),
      button({ class: 'link end' }, () => select(undefined), 'Close'),
    ),
    h(
      'dl',
      null,
      ...facts.map(([name, values]) => values.length > 0 && [h('dt', null, name), h('dd', null, ...values)]),
    ),
  );
}
