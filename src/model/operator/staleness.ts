// Is the cache stale, or only a moment behind?
import type { Source } from '../../protocol/state';

/** For how long a watch must stand still while its cache differs from the cluster. */
export const STANDSTILL_MS = 3000;
/** How far a watch that is moving may trail the cluster. */
const LONGEST_LAG_MS = 60_000;

export interface Difference {
  key: string;
  /** `missing` from the cache, `lingering` in it, or `stale` there. */
  kind: 'missing' | 'lingering' | 'stale';
  clusterVersion?: string;
  cacheVersion?: string;
}

/** One object in the cache and in the cluster, read side by side. Each is absent where the object is. */
export interface Reading {
  cache?: { resourceVersion?: string };
  cluster?: { resourceVersion?: string; uid?: string };
}

/** The difference that two readings, some time apart, both show while the cache stood still. */
export function lastingDifference(key: string, first: Reading, second: Reading): Difference | undefined {
  const [cacheBefore, clusterBefore] = [first.cache?.resourceVersion, first.cluster?.resourceVersion];
  const [cacheVersion, clusterVersion] = [second.cache?.resourceVersion, second.cluster?.resourceVersion];
  if (cacheBefore === clusterBefore || cacheVersion === clusterVersion) return undefined;
  if (cacheBefore !== cacheVersion || first.cluster?.uid !== second.cluster?.uid) return undefined;
  // The cache may have been ahead of the first answer from the cluster.
  if (Number(cacheBefore) > Number(clusterBefore) && clusterBefore !== clusterVersion) return undefined;
  const kind = !second.cache ? 'missing' : !second.cluster ? 'lingering' : 'stale';
  return { key, kind, clusterVersion, cacheVersion };
}

/** Changes whenever one of the source's watches hears something or opens anew. */
export function watchProgress({ informers }: Source): string {
  return informers.map((each) => `${each.resourceVersion} ${each.lastWatchAt}`).join();
}

/** Whether a lasting difference behind a healthy watch is more than lag. */
export function isPastLag(watchStillMs: number, differentMs: number): boolean {
  return watchStillMs >= STANDSTILL_MS || differentMs >= LONGEST_LAG_MS;
}
