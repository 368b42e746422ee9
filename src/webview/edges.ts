import { type Child, svg } from './dom';
import type { Layout, Point } from './layout';
import type { Graph } from './messages';

/** Arrows point the way that the work goes, which in a cleanup is from a node to what it depends on. */
export function edgeShapes(
  { edges, kind }: Graph,
  { routes }: Layout,
  selected: string | undefined,
): Child[] {
  const shapes = edges.map(({ from, to, blocking }, index) => {
    const route = kind === 'cleanup' ? routes[index]!.toReversed() : routes[index]!;
    const near = from === selected || to === selected;
    const shape = svg(
      'g',
      { class: `edge${blocking ? ' blocking' : ''}${near ? ' near' : ''}` },
      svg('path', { class: 'line', d: curve(route) }),
      svg('path', { class: 'head', d: 'M0 0L-8 -4.5L-8 4.5z', transform: pointing(route) }),
    );
    return { shape, layer: Number(near) + 2 * Number(Boolean(blocking)) };
  });
  return shapes.sort((a, b) => a.layer - b.layer).map(({ shape }) => shape);
}

/** Rounds each bend off, from the middle of one stretch to the middle of the next. */
function curve(route: Point[]): string {
  const at = ({ x, y }: Point): string => `${x.toFixed(1)} ${y.toFixed(1)}`;
  const bends = route.slice(1, -1).map((point, index) => {
    const next = route[index + 2]!;
    return `Q${at(point)} ${at({ x: (point.x + next.x) / 2, y: (point.y + next.y) / 2 })}`;
  });
  return `M${at(route[0]!)}${bends.join('')}L${at(route.at(-1)!)}`;
}

function pointing(route: Point[]): string {
  const [before, end] = route.slice(-2) as [Point, Point];
  return `translate(${end.x} ${end.y}) rotate(${(Math.atan2(end.y - before.y, end.x - before.x) * 180) / Math.PI})`;
}
