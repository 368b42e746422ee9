import type { Answer, Page, Query } from '../protocol/routes';
import type { Reader } from './session';

export type PagedRoute = 'namespaces' | 'objects' | 'index' | 'primaries';
export type Item<R extends PagedRoute> = Answer<R>['items'][number];

/** Small enough to parse without holding up the editor. */
const BULK_PAGE = 2000;

export async function* allPages<R extends PagedRoute>(
  reader: Reader,
  route: R,
  query: Query<R>,
  signal?: AbortSignal,
): AsyncGenerator<Item<R>[]> {
  let { after } = query;
  do {
    signal?.throwIfAborted();
    const page = (await reader.read(route, { limit: BULK_PAGE, ...query, after })) as Page<Item<R>>;
    yield page.items;
    if (page.next !== undefined && page.next === after)
      throw new Error(`The pages of "${route}" do not advance.`);
    after = page.next;
  } while (after !== undefined);
}

export async function allItems<R extends PagedRoute>(
  reader: Reader,
  route: R,
  query: Query<R>,
): Promise<Item<R>[]> {
  const items: Item<R>[] = [];
  for await (const page of allPages(reader, route, query)) items.push(...page);
  return items;
}
