import * as z from 'zod';
import { NotKeptError } from '../live/errors';
import type { Reader } from '../live/session';
import { listOf } from '../model/wording';
import { Count } from '../protocol/common';
import { CacheWeight } from '../protocol/objects';
import type { Source } from '../protocol/state';
import { lacking } from './capabilities';
import type { Operator } from './operator';
import { readable, sourcesOf } from './sources';
import { type Caller, TargetRequest, withTarget } from './target';

export const MemoryRequest = TargetRequest.extend({
  kind: z.string().optional().describe('Only the caches of this kind.'),
  source: z.string().optional().describe('Only this event source.'),
});
export type MemoryRequest = z.infer<typeof MemoryRequest>;

const CacheJson = z.object({
  source: z.string(),
  kind: z.string(),
  ...CacheWeight.partial().shape,
  objects: Count,
});
type CacheJson = z.infer<typeof CacheJson>;

export const MemoryResult = z.object({
  bytes: Count.describe(
    'Of all these caches as JSON, estimated from samples. It is not their size in the heap.',
  ),
  caches: z.array(CacheJson).describe('Heaviest first.'),
  notes: z.array(z.string()).describe('What could not be measured.'),
});
export type MemoryResult = z.infer<typeof MemoryResult>;

/** What the caches weigh, by cache, namespace and field. */
export function memory(request: MemoryRequest, caller: Caller = {}): Promise<MemoryResult> {
  return withTarget(request, caller, (operator) => memoryOf(operator, request));
}

export async function memoryOf(
  operator: Operator,
  request: Pick<MemoryRequest, 'kind' | 'source'> = {},
): Promise<MemoryResult> {
  const { reader } = operator;
  const info = await reader.read('info', {});
  const sources = await sourcesOf(operator, request.kind, request.source);
  const notes = lacking(reader, info, ['memory']);
  const canWeigh = notes.length === 0;
  const caches: CacheJson[] = [];
  for (const source of readable(sources)) {
    const { id, type, size = 0, approximateBytes } = source;
    const rough = { objects: size, bytes: size === 0 ? 0 : approximateBytes };
    caches.push({ source: id, kind: type.kind, ...((canWeigh && (await weigh(reader, source))) || rough) });
  }
  const unweighed = sources.filter(
    ({ id }) => caches.find(({ source }) => source === id)?.bytes === undefined,
  );
  if (unweighed.length > 0) notes.push(`The size of ${listOf(unweighed.map(({ id }) => id))} is not known.`);
  const undivided = caches.filter(({ bytes, fields }) => bytes && !fields);
  if (canWeigh && undivided.length > 0)
    notes.push(
      `The namespaces and fields of ${listOf(undivided.map(({ source }) => source))} were not recorded.`,
    );
  return {
    bytes: caches.reduce((sum, { bytes = 0 }) => sum + bytes, 0),
    caches: caches.sort((a, b) => (b.bytes ?? 0) - (a.bytes ?? 0)),
    notes,
  };
}

function weigh(reader: Reader, { id }: Source): Promise<CacheWeight | undefined> {
  return reader.read('memory', { source: id }).catch((error: unknown) => {
    if (error instanceof NotKeptError) return undefined;
    throw error;
  });
}
