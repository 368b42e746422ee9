import type { Layout, Point } from './layout';

const directions: Record<string, [axis: keyof Point, sign: number] | undefined> = {
  ArrowUp: ['y', -1],
  ArrowDown: ['y', 1],
  ArrowLeft: ['x', -1],
  ArrowRight: ['x', 1],
};

/**
 * The node that an arrow key leads to. Along the flow it is the nearest of the next rank. Across the flow the keys go
 * through a rank and on into the next, so that they reach every node.
 */
export function neighbour({ corners, flow }: Layout, from: string, key: string): string | undefined {
  const [axis, sign = 0] = directions[key] ?? [];
  const start = corners.get(from);
  if (!axis || !start) return undefined;
  const aside = flow === 'y' ? 'x' : 'y';
  const others = [...corners].map(([id, corner]) => ({
    id,
    ahead: sign * (corner[flow] - start[flow]),
    beside: sign * (corner[aside] - start[aside]),
  }));
  const candidates =
    axis === flow
      ? others.filter(({ ahead }) => ahead > 0).map((other) => ({ ...other, beside: Math.abs(other.beside) }))
      : others.filter(({ ahead, beside }) => (ahead || beside) > 0);
  return candidates.sort((a, b) => a.ahead - b.ahead || a.beside - b.beside)[0]?.id;
}
