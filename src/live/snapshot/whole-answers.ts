import type { Query } from '../../protocol/routes';
import type { Info, State } from '../../protocol/state';

/** A query of a route that is not paged, whose answer is kept as it came. */
export type WholeQuery =
  | { route: 'requests'; query: Query<'requests'> }
  | { route: 'stacks'; query: Query<'stacks'> }
  | { route: 'memory'; query: Query<'memory'> };

export function wholeId({ route, query }: WholeQuery): string {
  const { controller, source } = query as { controller?: string; source?: string };
  return `${route} ${controller ?? source ?? ''}`;
}

/** Those that this probe answers, and that have something to say in this state. */
export function wholeQueriesOf({ capabilities }: Info, { controllers, sources }: State): WholeQuery[] {
  const queries: WholeQuery[] = [
    { route: 'requests', query: {} },
    ...controllers
      .filter(({ phases }) => phases.running)
      .map(({ name }) => ({ route: 'stacks', query: { controller: name } }) as const),
    ...sources
      .filter(({ size }) => size !== undefined)
      .map(({ id }) => ({ route: 'memory', query: { source: id } }) as const),
  ];
  return queries.filter(({ route }) => capabilities.includes(route));
}
