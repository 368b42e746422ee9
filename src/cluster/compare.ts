import { setTimeout as sleep } from 'node:timers/promises';
import { allPages } from '../live/paging';
import type { Reader } from '../live/session';
import {
  type Exclusion,
  exclusionOf,
  selectionFor,
  selectionsOf,
  whyIncomparable,
} from '../model/operator/selection';
import { type Difference, lastingDifference } from '../model/operator/staleness';
import { MAX_LIMIT } from '../protocol/constants';
import type { Source } from '../protocol/state';
import type { ClusterAccess } from './access';
import { ApiError } from './api-reader';

/** Past this many suspects, listing again is cheaper than asking for each. */
const MAX_SINGLE_CHECKS = 50;

export type { Difference };

export interface LeftOut {
  key: string;
  by: Exclusion;
}

export interface Comparison {
  /** How many objects the cluster has that the source should hold. */
  expected: number;
  cached: number;
  /** Each was seen twice, with the cache unchanged in between. */
  differences: Difference[];
  /** Objects of the kind that the source does not ask for. Absent when they were not looked for. */
  leftOut?: LeftOut[];
}

export interface CompareOptions {
  /** Also list what the selectors and namespaces leave out. True unless given. */
  leftOut?: boolean;
  /** How long a difference must last. */
  settleMs?: number;
  signal?: AbortSignal;
  onProgress?(listed: number): void;
}

type Versions = Map<string, { uid?: string; resourceVersion?: string }>;

/** Compares one informer's store with the cluster. Lag is normal, so only what lasts is a difference. */
export async function compareSource(
  reader: Reader,
  cluster: ClusterAccess,
  source: Source,
  options: CompareOptions = {},
): Promise<Comparison> {
  const { signal, settleMs = 2000 } = options;
  const why = whyIncomparable(source);
  if (why) throw new Error(`The cache of ${source.type.kind} cannot be compared with the cluster: ${why}.`);
  const [cache, truth] = await Promise.all([
    readCache(reader, source, signal),
    listWatched(cluster, source, options),
  ]);
  const suspects = [...new Set([...truth.keys(), ...cache.keys()])].filter(
    (key) => versionOf(cache, key) !== versionOf(truth, key),
  );
  const narrowed = selectionsOf(source).some((selection) => Object.values(selection).some(Boolean));
  const leftOut =
    options.leftOut === false
      ? undefined
      : narrowed
        ? await listLeftOut(cluster, source, truth, options)
        : [];
  const result = { expected: truth.size, cached: cache.size, leftOut };
  if (suspects.length === 0) return { ...result, differences: [] };

  await sleep(settleMs, undefined, { signal });
  const few = suspects.length <= MAX_SINGLE_CHECKS;
  const truthAgain = few
    ? await getEach(cluster, source, suspects, signal)
    : await listWatched(cluster, source, { signal });
  const cacheAgain = await readCache(reader, source, signal, few ? suspects : undefined);
  const differences = suspects
    .sort()
    .flatMap(
      (key) =>
        lastingDifference(
          key,
          { cache: cache.get(key), cluster: truth.get(key) },
          { cache: cacheAgain.get(key), cluster: truthAgain.get(key) },
        ) ?? [],
    );
  return { ...result, differences };
}

const versionOf = (versions: Versions, key: string): string | undefined => versions.get(key)?.resourceVersion;

async function readCache(
  reader: Reader,
  source: Source,
  signal?: AbortSignal,
  only?: string[],
): Promise<Versions> {
  const versions: Versions = new Map();
  if (only) {
    for (const key of only) {
      const { summary } = await reader.read('object', { source: source.id, key, brief: true });
      if (summary) versions.set(key, summary);
    }
    return versions;
  }
  const query = { source: source.id, brief: true, limit: MAX_LIMIT };
  for await (const page of allPages(reader, 'objects', query, signal)) {
    for (const { key, resourceVersion } of page) versions.set(key, { resourceVersion });
  }
  return versions;
}

/** Asks as each informer does, so that the server applies the selectors. */
async function listWatched(
  cluster: ClusterAccess,
  source: Source,
  options: CompareOptions,
): Promise<Versions> {
  const versions: Versions = new Map();
  for (const selection of selectionsOf(source)) {
    for await (const { items } of cluster.list(source.type, { ...selection, signal: options.signal })) {
      for (const { key, uid, resourceVersion } of items) versions.set(key, { uid, resourceVersion });
      options.onProgress?.(versions.size);
    }
  }
  return versions;
}

async function getEach(
  cluster: ClusterAccess,
  source: Source,
  keys: string[],
  signal?: AbortSignal,
): Promise<Versions> {
  const versions: Versions = new Map();
  for (const key of keys) {
    const object = await cluster.metadata(source.type, key, signal);
    if (!object || exclusionOf(source, key, object.labels)) continue;
    const fieldSelector = selectionFor(source, key)?.fieldSelector;
    if (!fieldSelector || (await cluster.matchesFields(source.type, key, fieldSelector)))
      versions.set(key, object);
  }
  return versions;
}

async function listLeftOut(
  cluster: ClusterAccess,
  source: Source,
  watched: Versions,
  options: CompareOptions,
): Promise<LeftOut[] | undefined> {
  const leftOut: LeftOut[] = [];
  try {
    for await (const { items } of cluster.list(source.type, { signal: options.signal })) {
      for (const { key, labels } of items.filter(({ key }) => !watched.has(key))) {
        const by =
          exclusionOf(source, key, labels) ??
          (selectionFor(source, key)?.fieldSelector ? 'fieldSelector' : undefined);
        if (by) leftOut.push({ key, by });
      }
      options.onProgress?.(watched.size + leftOut.length);
    }
  } catch (error) {
    // The user may be allowed to list the watched namespaces only.
    if (error instanceof ApiError && error.code === 403) return undefined;
    throw error;
  }
  return leftOut;
}
