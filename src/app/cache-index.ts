import * as z from 'zod';
import { allPages } from '../live/paging';
import { Count } from '../protocol/common';
import { IndexEntry } from '../protocol/objects';
import { MAX_LIMIT } from '../protocol/routes';
import type { IndexInfo, Source } from '../protocol/state';
import { readable, sourcesOf } from './sources';
import { type Caller, TargetRequest, withTarget } from './target';

/** An entry can have thousands of members. */
const PAGE = 200;

export const IndexRequest = TargetRequest.extend({
  kind: z.string().describe('Of the objects in the index, as kubectl takes it.'),
  index: z
    .string()
    .optional()
    .describe('The name of a custom index. Without it, the primary-to-secondary one.'),
  source: z.string().optional().describe('Only this event source.'),
  key: z.string().optional().describe('Only this entry.'),
  reverse: z.boolean().optional().describe('List each object with the keys that it is under.'),
  limit: Count.optional(),
  members: Count.max(MAX_LIMIT).optional().describe(`How many of each entry. ${MAX_LIMIT} unless given.`),
});
export type IndexRequest = z.infer<typeof IndexRequest>;

export const IndexResult = z.object({
  total: Count,
  entries: z.array(IndexEntry.extend({ source: z.string() })),
});
export type IndexResult = z.infer<typeof IndexResult>;

/** An index of a cache, in each event source of the kind that has it. */
export function index(request: IndexRequest, caller: Caller = {}): Promise<IndexResult> {
  return withTarget(request, caller, async (operator) => {
    const { reader } = operator;
    const sources = readable(await sourcesOf(operator, request.kind, request.source));
    const { key, limit = Infinity, members = MAX_LIMIT } = request;
    const by = request.reverse ? 'object' : 'value';
    const result: IndexResult = { total: 0, entries: [] };
    for (const { source, name } of indexesOf(sources, request.index)) {
      const query = { source, index: name, by, key, members } as const;
      result.total += (await reader.read('index', { ...query, limit: 0 })).total;
      if (result.entries.length >= limit) continue;
      for await (const page of allPages(reader, 'index', { ...query, limit: PAGE }, caller.signal)) {
        const wanted = page.slice(0, limit - result.entries.length);
        if (result.entries.push(...wanted.map((entry) => ({ source, ...entry }))) >= limit) break;
      }
    }
    return result;
  });
}

function indexesOf(sources: Source[], wanted: string | undefined): { source: string; name: string }[] {
  const all = sources.flatMap(({ id, indexes }) => indexes.map((each) => ({ source: id, ...each })));
  const isWanted = ({ name, kind }: IndexInfo): boolean =>
    wanted === undefined ? kind === 'primary' : name === wanted;
  const used = all.filter((each) => isWanted(each) && each.status === 'used');
  if (used.length > 0) return used;
  const cache = `The ${sources[0]!.type.kind} cache`;
  const what = wanted === undefined ? 'primary-to-secondary index' : `index "${wanted}"`;
  if (all.some((each) => isWanted(each) && each.status === 'unavailable'))
    throw new Error(`${cache} has its ${what}, but the probe could not read it.`);
  const others = new Set(all.filter(({ kind }) => kind !== 'primary').map(({ name }) => name));
  throw new Error(
    `${cache} has no ${what}. ${others.size > 0 ? `Name one of: ${[...others].join(', ')}.` : 'It has no custom index.'}`,
  );
}
