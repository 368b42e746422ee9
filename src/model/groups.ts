export type Group<T> = [T, ...T[]];

/** Splits the items by key, in order of first appearance. */
export function groupsOf<T>(items: Iterable<T>, keyOf: (item: T) => unknown): Group<T>[] {
  const groups = new Map<unknown, Group<T>>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return [...groups.values()];
}
