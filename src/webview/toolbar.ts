import { button, type Child, element, icon, stateIcon } from './dom';
import { send } from './editor-link';
import type { GraphView } from './messages';
import { nodeStates } from './states';

export function toolbar({ choices, kind, origin, nodes }: GraphView): Child[] {
  const kinds = (['reconcile', 'cleanup'] as const).map((each) =>
    button(
      each,
      { 'aria-pressed': String(each === kind) },
      () => send({ type: 'showKind', kind: each }),
      each === 'reconcile' ? 'Reconcile' : 'Cleanup',
    ),
  );
  return [
    ...choices.map(({ of, name, value }) =>
      button(
        of,
        { class: 'choice', title: `${name}: ${value}` },
        () => send({ type: 'choose', of }),
        element('span', { class: 'quiet' }, name),
        element('span', { class: 'value' }, value),
        icon('M4.5 6.5L8 10l3.5-3.5'),
      ),
    ),
    kind && element('div', { class: 'switch', role: 'group', 'aria-label': 'Kind of run' }, ...kinds),
    element(
      'div',
      { class: 'row end' },
      element('span', { class: 'quiet' }, origin),
      nodes.length > 0 &&
        button('mermaid', { class: 'flat' }, () => send({ type: 'copyMermaid' }), 'Copy as Mermaid'),
    ),
  ];
}

export function banners({ verdict, notice }: GraphView, select: (id: string) => void): Child[] {
  const node = verdict?.node;
  return [
    verdict &&
      element(
        'p',
        { class: `verdict ${nodeStates[verdict.state].tone}` },
        stateIcon(verdict.state),
        element('span', {}, verdict.text),
        node !== undefined && button(`show ${node}`, { class: 'link' }, () => select(node), 'Show'),
      ),
    notice && element('p', { class: 'notice' }, notice),
  ];
}
