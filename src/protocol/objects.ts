import * as z from 'zod';
import { Count, Key, Owner } from './common';

export const Layer = z.enum(['store', 'temporary']);
export type Layer = z.infer<typeof Layer>;

export const ObjectSummary = z.object({
  source: z.string(),
  key: Key,
  namespace: z.string().optional(),
  name: z.string(),
  resourceVersion: z.string().optional(),
  uid: z.string().optional(),
  generation: z.number().optional(),
  creationTimestamp: z.string().optional(),
  deletionTimestamp: z.string().optional(),
  finalizers: z.array(z.string()).optional(),
  labels: z.record(z.string(), z.string()).optional(),
  owners: z.array(Owner).optional(),
  primary: Key.optional().describe('The primary that an external resource is cached under.'),
});
export type ObjectSummary = z.infer<typeof ObjectSummary>;

export const ObjectDetail = z.object({
  summary: ObjectSummary.optional().describe('Absent when the cache does not hold the key.'),
  body: z.unknown().optional().describe('The object as JSON, with Secret values redacted.'),
  omitted: z.string().optional().describe('Why there is no body.'),
});
export type ObjectDetail = z.infer<typeof ObjectDetail>;

export const NamespaceCount = z.object({
  namespace: z.string().describe('Empty for objects without a namespace.'),
  count: Count,
});
export type NamespaceCount = z.infer<typeof NamespaceCount>;

export const IndexEntry = z.object({
  key: z
    .string()
    .describe('An index value (in the primary index, a primary), or with `by=object` an object.'),
  count: Count,
  members: z.array(z.string()).describe('The other side, sorted, and cut at `members`.'),
  missing: z.boolean().optional().describe('No cached object or primary has this key.'),
  missingMembers: z.array(z.string()).optional().describe('Members that no cached object or primary has.'),
});
export type IndexEntry = z.infer<typeof IndexEntry>;

export const CacheWeight = z
  .object({
    objects: Count,
    bytes: Count,
    sampled: Count.describe('How many objects were measured.'),
    namespaces: z.array(z.object({ namespace: z.string(), objects: Count, bytes: Count })),
    fields: z.array(
      z.object({ path: z.string().describe('A JSON pointer, of one or two steps.'), bytes: Count }),
    ),
  })
  .describe('A cache as JSON, estimated from a sample. Each list has its 20 heaviest, heaviest first.');
export type CacheWeight = z.infer<typeof CacheWeight>;
