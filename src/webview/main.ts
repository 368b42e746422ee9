import { cardAttributes, cardContent, cardSize } from './card';
import { details } from './details';
import { element, show, svg } from './dom';
import { edgeShapes } from './edges';
import { keep, kept, send } from './editor-link';
import { type Layout, layOut } from './layout';
import type { GraphView } from './messages';
import { neighbour } from './navigation';
import { banners, toolbar } from './toolbar';
import { Viewport } from './viewport';

const header = element('header', {});
const messages = element('div', { class: 'banners', role: 'status' });
const viewport = new Viewport();
const edgeLayer = svg('svg', { class: 'edges', 'aria-hidden': 'true' });
const aside = element('aside', { 'aria-label': 'Details' });
const cards = new Map<string, HTMLElement>();

let view: GraphView | undefined;
let layout: Layout | undefined;
let laidOutShape = '';

document.body.append(header, messages, viewport.root, aside);
addEventListener('message', ({ data }: MessageEvent<GraphView>) => {
  view = data;
  draw();
});
addEventListener('keydown', onKey);
send({ type: 'ready' });

function draw(): void {
  if (!view) return;
  show(header, ...toolbar(view));
  show(messages, ...banners(view, select));
  const selected = view.nodes.find(({ id }) => id === kept().selected);
  show(aside, ...(selected ? details(selected, view, select) : []));
  const rearranged = arrange(view);
  for (const node of view.nodes) {
    const card = cards.get(node.id)!;
    for (const [name, value] of Object.entries(cardAttributes(node))) card.setAttribute(name, value);
    card.setAttribute('aria-current', String(node === selected));
    card.tabIndex = node === (selected ?? view.nodes[0]) ? 0 : -1;
    show(card, ...cardContent(node));
  }
  show(edgeLayer, ...edgeShapes(view, layout!, selected?.id));
  const centre = selected?.id ?? view.verdict?.node ?? view.nodes[0]?.id ?? '';
  if (rearranged) cards.get(centre)?.scrollIntoView({ block: 'center', inline: 'center' });
}

/** Places the cards anew, unless only their states changed. */
function arrange(graph: GraphView): boolean {
  const size = cardSize(graph);
  const shape = JSON.stringify([
    size,
    graph.nodes.map(({ id }) => id),
    graph.edges.map(({ from, to }) => [from, to]),
  ]);
  if (shape === laidOutShape) return false;
  laidOutShape = shape;
  layout = layOut(graph, size, viewport.size);
  cards.clear();
  for (const { id } of graph.nodes) {
    const { x, y } = layout.corners.get(id)!;
    const card = element('div', { role: 'group', 'aria-roledescription': 'dependent', 'data-node': id });
    Object.assign(card.style, {
      left: `${x}px`,
      top: `${y}px`,
      width: `${size.width}px`,
      height: `${size.height}px`,
    });
    card.addEventListener('click', () => select(id));
    cards.set(id, card);
  }
  viewport.stage.replaceChildren(edgeLayer, ...cards.values());
  viewport.root.classList.toggle('empty', cards.size === 0);
  viewport.setContent(layout);
  return true;
}

function select(id: string | undefined): void {
  const card = cards.get(id ?? kept().selected ?? '');
  keep({ selected: id });
  draw();
  card?.focus({ preventScroll: true });
  card?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
}

function onKey(event: KeyboardEvent): void {
  const action = event.ctrlKey || event.metaKey || event.altKey ? undefined : actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
}

function actionFor({ key, target }: KeyboardEvent): (() => void) | undefined {
  if (key === '+' || key === '=' || key === '-') return () => viewport.step(key === '-' ? -1 : 1);
  if (key === '0') return () => viewport.showAll();
  if (key === 'Escape') return () => select(undefined);
  const node = view?.nodes.find(({ id }) => cards.get(id) === target);
  if (!node || !layout) return undefined;
  const { id, objects: [object] = [] } = node;
  if (key === 'Enter') return () => send({ type: 'openClass', node: id });
  if (key === 'o' && object) return () => send({ type: 'openObject', node: id, key: object });
  const next = neighbour(layout, id, key);
  return key === ' ' || key.startsWith('Arrow') ? () => select(next ?? id) : undefined;
}
