import { graphlib, layout as arrange } from '@dagrejs/dagre';
import type { Graph } from './graph';

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export interface Layout extends Size {
  /** The axis along which dependents follow what they depend on. */
  flow: keyof Point;
  /** The top left corner of each node, by id. */
  corners: Map<string, Point>;
  /** In the order of the graph's edges. Between two points of a route there is no card. */
  routes: Point[][];
}

const MARGIN = 16;
const GAP = 16;
const MAX_LOOSE_IN_FIRST_RANK = 2;

/** Lays the graph out downwards, or across when that fits the window clearly better. */
export function layOut(graph: Graph, card: Size, window: Size): Layout {
  const down = layOutAlong('y', graph, card, window);
  if (fitOf(down, window) >= 0.9) return down;
  const across = layOutAlong('x', graph, card, window);
  return fitOf(across, window) > 1.1 * fitOf(down, window) ? across : down;
}

/** The zoom at which all of it shows. */
export function fitOf(layout: Size, window: Size): number {
  return Math.min(window.width / layout.width, window.height / layout.height);
}

function layOutAlong(flow: keyof Point, { nodes, edges }: Graph, card: Size, window: Size): Layout {
  // Names such as "constructor" are not safe as dagre's ids.
  const ids = new Map(nodes.map(({ id }, index) => [id, `n${index}`]));
  const linked = new Set(edges.flatMap(({ from, to }) => [from, to]));
  // Many dependents without edges would make one endless rank, so they go in a grid below.
  const inGrid = (id: string): boolean =>
    !linked.has(id) && nodes.length - linked.size > MAX_LOOSE_IN_FIRST_RANK;
  const ranked = nodes.filter(({ id }) => !inGrid(id));
  const graph = new graphlib.Graph();
  const [rankdir, ranksep] = flow === 'y' ? (['TB', 48] as const) : (['LR', 52] as const);
  graph.setGraph({ rankdir, ranksep, nodesep: GAP, edgesep: 8, marginx: MARGIN, marginy: MARGIN });
  for (const { id } of ranked) graph.setNode(ids.get(id)!, { ...card });
  for (const { from, to } of edges) if (from !== to) graph.setEdge(ids.get(from)!, ids.get(to)!, {});
  if (ranked.length) arrange(graph);

  const centreOf = (id: string): Point => graph.node(ids.get(id)!) as Point;
  const cornerOf = ({ x, y }: Point): Point => ({ x: x - card.width / 2, y: y - card.height / 2 });
  const corners = new Map(ranked.map(({ id }) => [id, cornerOf(centreOf(id))]));
  const routes = edges.map(({ from, to }) => {
    if (from === to) return loopAt(centreOf(from), flow, card);
    // Dagre's points alternate between the ranks that an edge crosses and the gaps between ranks.
    const { points } = graph.edge(ids.get(from)!, ids.get(to)!) as { points: Point[] };
    const crossings = points.slice(1, -1).filter((_, index) => index % 2 === 1);
    return routeThrough([centreOf(from), ...crossings, centreOf(to)], flow, card);
  });
  const { width = 0, height = MARGIN } = graph.graph() as Partial<Size>;

  const columns = Math.max(
    1,
    Math.floor((Math.max(width, window.width) - 2 * MARGIN + GAP) / (card.width + GAP)),
  );
  for (const [index, { id }] of nodes.filter(({ id }) => inGrid(id)).entries()) {
    const [column, row] = [index % columns, Math.floor(index / columns)];
    corners.set(id, { x: MARGIN + column * (card.width + GAP), y: height + row * (card.height + GAP) });
  }
  const all = [...corners.values()];
  return {
    flow,
    corners,
    routes,
    width: Math.max(width, ...all.map(({ x }) => x + card.width + MARGIN)),
    height: Math.max(height, ...all.map(({ y }) => y + card.height + MARGIN)),
  };
}

/** Goes straight through each rank, so that an edge turns only in the gaps, where it cannot pass under a card. */
function routeThrough(stops: Point[], flow: keyof Point, card: Size): Point[] {
  const half =
    (Math.sign(stops.at(-1)![flow] - stops[0]![flow]) * (flow === 'y' ? card.height : card.width)) / 2;
  return stops
    .flatMap(({ x, y }) => [-half, half].map((offset) => moved({ x, y }, flow, offset)))
    .slice(1, -1);
}

/** Out of a card and straight back in, for a dependent that depends on itself. */
function loopAt(centre: Point, flow: keyof Point, card: Size): Point[] {
  const edge = moved(centre, flow, (flow === 'y' ? card.height : card.width) / 2);
  const aside = flow === 'y' ? 'x' : 'y';
  return [moved(edge, aside, 10), moved(moved(edge, aside, 20), flow, 22), moved(edge, aside, 30)];
}

function moved({ x, y }: Point, axis: keyof Point, by: number): Point {
  return axis === 'x' ? { x: x + by, y } : { x, y: y + by };
}
