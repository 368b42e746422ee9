import * as z from 'zod';
import { allPages } from '../live/paging';
import type { Reader } from '../live/session';
import { Count } from '../protocol/common';
import { ObjectSummary } from '../protocol/objects';
import { MAX_LIMIT, type Query } from '../protocol/routes';
import type { Source } from '../protocol/state';
import type { Operator } from './operator';
import { readable, sourcesOf } from './sources';
import { type Caller, TargetRequest, withTarget } from './target';

const CacheRequest = TargetRequest.extend({
  kind: z.string().describe('As kubectl takes it.'),
  namespace: z.string().optional(),
  selector: z.string().optional().describe('A label selector.'),
  source: z.string().optional().describe('Only this event source.'),
  temporary: z.boolean().optional().describe('Read the temporary cache instead of the store.'),
});
type CacheRequest = z.infer<typeof CacheRequest>;

export const ListRequest = CacheRequest.extend({ limit: Count.optional() });
export type ListRequest = z.infer<typeof ListRequest>;

export const ListResult = z.object({
  total: Count,
  items: z.array(ObjectSummary).describe('An object has one for each source that caches it.'),
});
export type ListResult = z.infer<typeof ListResult>;

export const ObjectRequest = CacheRequest.extend({ name: z.string().describe('A name, or namespace/name.') });
export type ObjectRequest = z.infer<typeof ObjectRequest>;

export const ObjectResult = z.object({
  object: z.unknown().optional().describe('Absent when the cache does not hold it.'),
  notes: z.array(z.string()),
});
export type ObjectResult = z.infer<typeof ObjectResult>;

/** The objects of a kind, as the operator caches them. */
export function listObjects(request: ListRequest, caller: Caller = {}): Promise<ListResult> {
  return withTarget(request, caller, async (operator) => {
    const { reader } = operator;
    const { limit = Infinity } = request;
    const items: ObjectSummary[] = [];
    let total = 0;
    for (const source of await cachesOf(operator, request)) {
      const query = { ...queryOf(source, request), limit: Math.min(limit - items.length, MAX_LIMIT) };
      const first = await reader.read('objects', query);
      total += first.total;
      items.push(...first.items);
      if (first.next === undefined || items.length >= limit) continue;
      for await (const page of allPages(reader, 'objects', { ...query, after: first.next }, caller.signal)) {
        if (items.push(...page.slice(0, limit - items.length)) >= limit) break;
      }
    }
    return { total, items };
  });
}

/** One object, as the operator caches it. */
export function getObject(request: ObjectRequest, caller: Caller = {}): Promise<ObjectResult> {
  return withTarget(request, caller, async (operator) => {
    const { reader } = operator;
    const sources = await cachesOf(operator, request);
    const { kind } = sources[0]!.type;
    const matches = await findNamed(reader, sources, request);
    const [match] = matches;
    const detail =
      match &&
      (await reader.read('object', { source: match.source, key: match.key, layer: layerOf(request) }));
    if (!detail?.summary)
      return { notes: [`The cache holds no ${kind} ${request.name}. "cacheglass explain" says why.`] };
    const notes = [
      new Set(matches.map(({ resourceVersion }) => resourceVersion)).size > 1 &&
        `The sources hold different versions. This one is from ${detail.summary.source}.`,
      detail.omitted && `Only the metadata follows. ${detail.omitted}`,
    ];
    return {
      object: detail.body ?? { kind, metadata: metadataOf(detail.summary) },
      notes: notes.filter((note) => typeof note === 'string'),
    };
  });
}

async function cachesOf(operator: Operator, { kind, source }: CacheRequest): Promise<Source[]> {
  return readable(await sourcesOf(operator, kind, source));
}

function layerOf({ temporary }: CacheRequest): 'temporary' | 'store' {
  return temporary ? 'temporary' : 'store';
}

function queryOf(source: Source, request: CacheRequest): Query<'objects'> {
  // As in kubectl, a namespace means nothing for a cluster-scoped kind.
  const namespace = source.type.namespaced === false ? undefined : request.namespace;
  return { source: source.id, layer: layerOf(request), namespace, labelSelector: request.selector };
}

/** One object, once for each source that has it. */
async function findNamed(
  reader: Reader,
  sources: Source[],
  request: ObjectRequest,
): Promise<ObjectSummary[]> {
  const { name } = request;
  const matches: ObjectSummary[] = [];
  for (const source of sources) {
    const query = queryOf(source, request);
    const byKey = name.includes('/')
      ? (await reader.read('object', { source: source.id, layer: query.layer, key: name })).summary
      : undefined;
    matches.push(...(byKey ? [byKey] : (await reader.read('objects', { ...query, name })).items));
  }
  const keys = [...new Set(matches.map(({ key }) => key))];
  if (keys.length > 1)
    throw new Error(`There are several: ${keys.slice(0, 10).join(', ')}. Choose one with -n.`);
  return matches;
}

/** Spells a summary as Kubernetes spells metadata. */
function metadataOf(summary: ObjectSummary): object {
  const fields = Object.entries(summary).filter(([name]) => !['source', 'key', 'primary'].includes(name));
  return Object.fromEntries(
    fields.map(([name, value]) => [name === 'owners' ? 'ownerReferences' : name, value]),
  );
}
