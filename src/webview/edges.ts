import { h } from 'preact';
import type { Child } from './dom';
import type { Layout, Point } from './layout';
import type { Graph } from './graph';

const HEAD = 8;

/** Arrows point the way that the work goes, which in a cleanup is from a node to what it depends on. */
export function edgeShapes(
  { edges, kind }: Graph,
  { routes, flow }: Layout,
  selected: string | undefined,
): Child[] {
  const shapes = edges.map(({ from, to, blocking }, index) => {
    const route = kind === 'cleanup' ? routes[index]!.toReversed() : routes[index]!;
    const [before, tip] = route.slice(-2) as [Point, Point];
    const sign = Math.sign(tip[flow] - before[flow]);
    const line = curve([...route.slice(0, -1), { ...tip, [flow]: tip[flow] - sign * HEAD }], flow);
    const transform = `translate(${tip.x} ${tip.y}) rotate(${flow === 'y' ? 90 * sign : 90 - 90 * sign})`;
    const near = from === selected || to === selected;
    const shape = h(
      'g',
      { class: `edge${blocking ? ' blocking' : ''}${near ? ' near' : ''}` },
      h('path', { class: 'line', d: line }),
      h('path', { class: 'head', d: `M0 0L-${HEAD} -4.5v9z`, transform }),
    );
    return { shape, layer: Number(near) + 2 * Number(Boolean(blocking)) };
  });
  return shapes.sort((a, b) => a.layer - b.layer).map(({ shape }) => shape);
}

/** Leaves and reaches each point along the flow. */
function curve(route: Point[], flow: keyof Point): string {
  const at = ({ x, y }: Point): string => `${x.toFixed(1)} ${y.toFixed(1)}`;
  const stretches = route.slice(1).map((end, index) => {
    const start = route[index]!;
    const middle = { [flow]: (start[flow] + end[flow]) / 2 };
    return `C${at({ ...start, ...middle })} ${at({ ...end, ...middle })} ${at(end)}`;
  });
  return `M${at(route[0]!)}${stretches.join('')}`;
}
