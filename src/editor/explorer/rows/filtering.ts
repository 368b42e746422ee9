import { allItems } from '../../../live/paging';
import type { Query } from '../../../protocol/routes';
import type { Source } from '../../../protocol/state';
import { grouped } from '../../core/text';
import type { Scope } from './scope';

export function isFiltering({ filter }: Scope): boolean {
  return !!(filter.contains ?? filter.labelSelector);
}

export function hasName({ filter }: Scope, key: string): boolean {
  return key.toLowerCase().includes(filter.contains?.toLowerCase() ?? '');
}

/** Undefined unless the filter has a label selector. */
export async function keysWithLabels(scope: Scope, source: Source): Promise<Set<string> | undefined> {
  const { labelSelector } = scope.filter;
  if (!labelSelector) return undefined;
  const objects = await allItems(scope.reader, 'objects', { source: source.id, labelSelector, brief: true });
  return new Set(objects.map(({ key }) => key));
}

/** A heading's count: `305`, or under a filter `100 of 305`. */
export async function countOf<R extends 'objects' | 'primaries'>(
  scope: Scope,
  route: R,
  query: Query<R>,
  whole: number,
): Promise<{ text: string; isFiltered: boolean }> {
  if (!isFiltering(scope) || whole === 0) return { text: grouped(whole), isFiltered: false };
  const page = await scope.reader.read(route, { ...query, ...scope.filter, limit: 0 }).catch(() => undefined);
  return { text: partOf(page?.total, whole), isFiltered: true };
}

/** The whole is counted less often than the part, and may lag behind it. */
export function partOf(part: number | undefined, whole: number): string {
  return `${part === undefined ? '?' : grouped(part)} of ${grouped(Math.max(part ?? 0, whole))}`;
}
