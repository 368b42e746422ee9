import { graphlib, layout as arrange } from '@dagrejs/dagre';
import type { Graph, GraphEdge } from './messages';

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export interface Layout extends Size {
  /** The top left corner of each node, by id. */
  corners: Map<string, Point>;
  /** In the order of the graph's edges. */
  routes: Point[][];
}

const MARGIN = 24;
const GAP = 20;
const RANK_GAP = 44;

/** Lays the graph out downwards, or across when that fits the window clearly better. */
export function layOut(graph: Graph, card: Size, window: Size): Layout {
  const down = layOutTowards('TB', graph, card, window);
  if (fitOf(down, window) >= 1) return down;
  const across = layOutTowards('LR', graph, card, window);
  return fitOf(across, window) > 1.1 * fitOf(down, window) ? across : down;
}

/** The zoom at which all of it shows. */
export function fitOf(layout: Size, window: Size): number {
  return Math.min(window.width / layout.width, window.height / layout.height);
}

function layOutTowards(rankdir: 'TB' | 'LR', { nodes, edges }: Graph, card: Size, window: Size): Layout {
  // Names such as "constructor" are not safe as dagre's ids.
  const ids = new Map(nodes.map(({ id }, index) => [id, `n${index}`]));
  const linked = new Set(edges.flatMap(({ from, to }) => [from, to]));
  const graph = new graphlib.Graph();
  graph.setGraph({ rankdir, nodesep: GAP, edgesep: 8, ranksep: RANK_GAP, marginx: MARGIN, marginy: MARGIN });
  for (const { id } of nodes) if (linked.has(id)) graph.setNode(ids.get(id)!, { ...card });
  const lengths = staggered(edges, rankdir === 'TB' ? 5 : 9);
  for (const edge of edges)
    graph.setEdge(ids.get(edge.from)!, ids.get(edge.to)!, { minlen: lengths.get(edge) ?? 1 });
  if (linked.size) arrange(graph);

  const corners = new Map<string, Point>();
  for (const id of linked) {
    const { x, y } = graph.node(ids.get(id)!) as Point;
    corners.set(id, { x: x - card.width / 2, y: y - card.height / 2 });
  }
  const routes = edges.map(
    ({ from, to }) => (graph.edge(ids.get(from)!, ids.get(to)!) as { points: Point[] }).points,
  );
  const { width = 0, height = MARGIN } = graph.graph() as Partial<Size>;

  // Dependents without edges would make one endless row, so they go in a grid below.
  const loose = nodes.filter(({ id }) => !linked.has(id));
  const columns = Math.max(
    1,
    Math.floor((Math.max(width, window.width) - 2 * MARGIN + GAP) / (card.width + GAP)),
  );
  loose.forEach(({ id }, index) => {
    const [column, row] = [index % columns, Math.floor(index / columns)];
    corners.set(id, { x: MARGIN + column * (card.width + GAP), y: height + row * (card.height + GAP) });
  });
  const all = [...corners.values()];
  return {
    corners,
    routes,
    width: Math.max(width, ...all.map(({ x }) => x + card.width + MARGIN)),
    height: Math.max(height, ...all.map(({ y }) => y + card.height + MARGIN)),
  };
}

/** Spreads the many leaves of one node over several ranks, by giving their edges different lengths. */
function staggered(edges: GraphEdge[], perRank: number): Map<GraphEdge, number> {
  const degree = new Map<string, number>();
  for (const id of edges.flatMap(({ from, to }) => [from, to])) degree.set(id, (degree.get(id) ?? 0) + 1);
  const leavesSoFar = new Map<string, number>();
  const lengths = new Map<GraphEdge, number>();
  for (const edge of edges) {
    const hub = degree.get(edge.to) === 1 ? edge.from : degree.get(edge.from) === 1 ? edge.to : undefined;
    if (hub === undefined) continue;
    const index = leavesSoFar.get(hub) ?? 0;
    leavesSoFar.set(hub, index + 1);
    lengths.set(edge, 1 + Math.floor(index / perRank));
  }
  return lengths;
}
