import * as z from 'zod';
import { IndexEntry, Layer, ObjectSummary } from '../../protocol/objects';
import { Primary } from '../../protocol/primaries';
import type { State } from '../../protocol/state';

/** A list that the probe pages, named as the query that reads it. */
export const Table = z.discriminatedUnion('route', [
  z.object({ route: z.literal('primaries'), controller: z.string() }),
  z.object({ route: z.literal('index'), source: z.string(), index: z.string() }),
  z.object({ route: z.literal('objects'), source: z.string(), layer: Layer }),
]);
export type Table = z.infer<typeof Table>;

export const rowSchemas = {
  primaries: Primary,
  index: IndexEntry,
  objects: ObjectSummary.extend({ body: z.unknown().optional() }),
};
export type Row<R extends Table['route'] = Table['route']> = z.infer<(typeof rowSchemas)[R]>;

/** Rows by key. */
export type Rows = Map<string, Row>;

export function tableId(table: Table): string {
  const parts =
    table.route === 'primaries'
      ? [table.controller]
      : [table.source, table.route === 'index' ? table.index : table.layer];
  return JSON.stringify([table.route, ...parts]);
}

/** Every table that this state has, with its size where the state gives it. */
export function tablesOf(state: State): { table: Table; size: number }[] {
  const primaries = state.controllers.map(({ name, phases }) => ({
    table: { route: 'primaries', controller: name } as const,
    size: Object.values(phases).reduce((sum, count) => sum + count, 0),
  }));
  const caches = state.sources.flatMap(({ id: source, size, temporarySize, indexes }) => [
    ...(size === undefined ? [] : [{ table: { route: 'objects', source, layer: 'store' } as const, size }]),
    ...(temporarySize === undefined
      ? []
      : [{ table: { route: 'objects', source, layer: 'temporary' } as const, size: temporarySize }]),
    ...indexes
      .filter(({ status }) => status === 'used')
      .map(({ name }) => ({ table: { route: 'index', source, index: name } as const, size: size ?? 0 })),
  ]);
  return [...primaries, ...caches];
}
