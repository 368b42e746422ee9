import type { Point } from './layout';

const directions: Record<string, Point | undefined> = {
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
};

/** The nearest node in the direction of an arrow key. Straight ahead counts for more than close by. */
export function neighbour(corners: Map<string, Point>, from: string, key: string): string | undefined {
  const [direction, start] = [directions[key], corners.get(from)];
  if (!direction || !start) return undefined;
  return [...corners]
    .map(([id, { x, y }]) => {
      const [dx, dy] = [x - start.x, y - start.y];
      return {
        id,
        ahead: dx * direction.x + dy * direction.y,
        aside: Math.abs(dx * direction.y + dy * direction.x),
      };
    })
    .filter(({ ahead }) => ahead > 1)
    .sort((a, b) => a.ahead + 3 * a.aside - (b.ahead + 3 * b.aside))[0]?.id;
}
