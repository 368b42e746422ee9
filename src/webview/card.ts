import { button, type Child, element, icon, stateIcon } from './dom';
import { send } from './editor-link';
import type { Size } from './layout';
import type { Graph, GraphCondition, GraphNode } from './messages';
import { nodeStates } from './states';

/** The same for every state, so that nothing moves while a reconcile runs. */
export function cardSize({ nodes, kind }: Graph): Size {
  const rows = (kind ? 3 : 2) + (nodes.some(({ conditions }) => conditions.length) ? 1 : 0);
  return { width: 236, height: 16 + 21 * rows };
}

export function cardAttributes(node: GraphNode): Record<string, string> {
  const tone = node.undeclared ? 'bad' : node.state ? nodeStates[node.state].tone : 'plain';
  const spoken = [
    node.label,
    node.kind,
    node.status,
    ...(node.counts ?? []).map(({ state, count }) => `${count} ${nodeStates[state].words}`),
    node.blocker && 'blocks others',
    node.error?.summary,
  ];
  return {
    class: `card ${tone}${node.blocker ? ' blocker' : ''}${node.undeclared ? ' undeclared' : ''}`,
    'data-state': node.state ?? '',
    'aria-label': spoken.filter(Boolean).join(', '),
  };
}

/** The links on a card are for the mouse. The details offer each of them to the keyboard. */
export function cardContent(node: GraphNode): Child[] {
  const { id, label, kind, state, status, objects = [] } = node;
  const mouseOnly = { tabindex: '-1', class: 'link' };
  const error = node.error?.summary;
  const row = (name: string, ...children: Child[]): HTMLElement =>
    element('div', { class: `row ${name}` }, ...children);
  return [
    row(
      'name',
      state && stateIcon(state),
      node.undeclared
        ? element('span', {}, label)
        : button(
            'class',
            { ...mouseOnly, title: `Go to ${node.className ?? label}` },
            () => send({ type: 'openClass', node: id }),
            label,
          ),
      node.blocker && element('span', { class: 'tag' }, 'blocks'),
    ),
    row(
      'what',
      element('span', { class: 'kind' }, node.undeclared ? 'No dependent has this name' : kind),
      objects.length === 1 && objectLink(id, objects[0]!, mouseOnly),
      objects.length > 1 && element('span', {}, `${objects.length} objects`),
    ),
    status &&
      row(
        'status',
        element('span', { title: error ?? status }, element('b', {}, status), error && ` · ${error}`),
      ),
    node.counts && row('counts', ...countButtons(node, node.counts.length < 3, { tabindex: '-1' })),
    node.conditions.length > 0 && row('conditions', ...node.conditions.map(conditionChip)),
  ];
}

export function objectLink(node: string, key: string, attributes: Record<string, string>): HTMLElement {
  const open = (): void => send({ type: 'openObject', node, key });
  return button(`object ${key}`, { ...attributes, title: `Open ${key}` }, open, key);
}

export function countButtons(
  { id, counts = [] }: GraphNode,
  withWords: boolean,
  attributes = {},
): HTMLElement[] {
  return counts.map(({ state, count }) => {
    const { words, tone } = nodeStates[state];
    const amount = count.toLocaleString('en');
    return button(
      `count ${state}`,
      { ...attributes, class: `count ${tone}`, title: `${amount} ${words}: choose one` },
      () => send({ type: 'listPrimaries', node: id, state }),
      stateIcon(state),
      withWords ? `${amount} ${words}` : amount,
    );
  });
}

export function outcomeOf({ met }: GraphCondition): string {
  return met === undefined ? 'not evaluated' : met ? 'met' : 'not met';
}

function conditionChip(condition: GraphCondition): HTMLElement {
  const { label, met } = condition;
  return element(
    'span',
    { class: 'chip', title: `${label} condition${met === undefined ? '' : `: ${outcomeOf(condition)}`}` },
    met === undefined ? icon('M8 2.5L13.5 8 8 13.5 2.5 8z') : stateIcon(met ? 'ready' : 'failed'),
    // On its own, "ready" would read as the node's state.
    element('span', {}, label === 'ready' || label === 'delete' ? `${label} check` : label),
  );
}
