// The page is built from elements and text nodes only, so no name or message is ever parsed as markup.
import type { NodeState } from '../protocol/primaries';
import { nodeStates } from './states';

export type Child = Node | string | false | undefined;

export function element(tag: string, attributes: Record<string, string>, ...children: Child[]): HTMLElement {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag: string, attributes: Record<string, string>, ...children: Child[]): SVGElement {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

/** `key` names the button across redraws, so that it can keep the focus. */
export function button(
  key: string,
  attributes: Record<string, string>,
  action: () => void,
  ...children: Child[]
): HTMLElement {
  const made = element('button', { type: 'button', 'data-key': key, ...attributes }, ...children);
  made.addEventListener('click', action);
  return made;
}

export function icon(shape: string): SVGElement {
  return svg(
    'svg',
    { class: 'icon', viewBox: '0 0 16 16', 'aria-hidden': 'true' },
    svg('path', { d: shape }),
  );
}

export function stateIcon(state: NodeState): SVGElement {
  const made = icon(nodeStates[state].shape);
  made.classList.add(nodeStates[state].tone, 'toned');
  return made;
}

/** Redraws only on a difference, so that a live update does not take away a selection or the focus. */
export function show(parent: Element, ...children: Child[]): void {
  const next = fill(parent.cloneNode() as Element, {}, children);
  if (next.isEqualNode(parent)) return;
  const focused = parent.contains(document.activeElement) && document.activeElement?.getAttribute('data-key');
  parent.replaceChildren(...next.childNodes);
  if (focused)
    parent.querySelector<HTMLElement>(`[data-key="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
}

function fill<T extends Element>(target: T, attributes: Record<string, string>, children: Child[]): T {
  for (const [name, value] of Object.entries(attributes)) target.setAttribute(name, value);
  target.append(...children.filter((child): child is Node | string => Boolean(child)));
  return target;
}
