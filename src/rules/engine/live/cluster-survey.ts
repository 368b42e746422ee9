import type { ClusterAccess, ClusterObject } from '../../../cluster/access';
import { compareSource, type Difference } from '../../../cluster/compare';
import type { Reader } from '../../../live/session';
import type { ResourceType } from '../../../protocol/common';
import type { Source, State } from '../../../protocol/state';

const LARGEST_SOURCE = 10_000;
const MIN_INTERVAL_MS = 4000;
const INTERVAL_MS_PER_SOURCE = 1000;
const INTERVAL_MS_PER_OBJECT = 20;
/** A watch that keeps delivering is seldom wrong, and neither is a refusal soon lifted. */
const SLOW_INTERVAL_MS = 300_000;
const COMPARE_TIMEOUT_MS = 60_000;
const GET_TIMEOUT_MS = 3000;

export interface SourceSurvey {
  /** When it began, on the operator's clock. */
  at: number;
  failed?: boolean;
  differences: Difference[];
  /** Set when an informer had already received a version that the server has not reached. */
  ahead?: { version: string; serverVersion: string };
}

/** Compares caches with the cluster in the background, one at a time and at a rate that the server will not feel. */
export class ClusterSurvey {
  private readonly surveys = new Map<string, SourceSurvey>();
  private readonly stopped = new AbortController();
  private busy = false;

  constructor(
    private readonly reader: Reader,
    readonly cluster: ClusterAccess,
  ) {}

  /** Starts the comparisons that are due. True once every source has been compared. */
  advance({ sources, now }: State): boolean {
    const comparable = sources.filter(isComparable);
    const due = comparable.filter((source) => this.isDue(source, comparable.length, now));
    if (!this.busy && due.length > 0) void this.compareAll(due, now);
    return comparable.every(({ id }) => this.surveys.has(id));
  }

  of(source: Source): SourceSurvey | undefined {
    return this.surveys.get(source.id);
  }

  /** Undefined when it does not exist, or the cluster does not answer. */
  metadata(type: ResourceType, key: string): Promise<ClusterObject | undefined> {
    return this.cluster.metadata(type, key, this.signal(GET_TIMEOUT_MS)).catch(() => undefined);
  }

  close(): void {
    this.stopped.abort();
  }

  private isDue(source: Source, sourceCount: number, now: number): boolean {
    const last = this.surveys.get(source.id);
    if (!last) return true;
    const interval = Math.max(
      MIN_INTERVAL_MS,
      sourceCount * INTERVAL_MS_PER_SOURCE,
      (source.size ?? 0) * INTERVAL_MS_PER_OBJECT,
    );
    const delivering = source.informers.every(
      ({ lastMessageAt = 0 }) => now - lastMessageAt < MIN_INTERVAL_MS,
    );
    const relaxed = last.failed || (delivering && last.differences.length === 0);
    return now - last.at >= (relaxed ? SLOW_INTERVAL_MS : interval);
  }

  private async compareAll(sources: Source[], at: number): Promise<void> {
    this.busy = true;
    for (const source of sources) {
      if (this.stopped.signal.aborted) break;
      // The cluster is optional evidence: without an answer, the rules that need it stay silent.
      const survey = await this.compare(source).catch((error: { code?: unknown }) => ({
        differences: [],
        failed: error.code === 401 || error.code === 403,
      }));
      this.surveys.set(source.id, { ...survey, at });
    }
    this.busy = false;
  }

  private async compare(source: Source): Promise<Omit<SourceSurvey, 'at'>> {
    const signal = this.signal(COMPARE_TIMEOUT_MS);
    const { differences } = await compareSource(this.reader, this.cluster, source, {
      leftOut: false,
      signal,
    });
    const last = this.surveys.get(source.id);
    if (last && !last.ahead && differences.length === 0) return { differences };
    const query = { namespace: source.namespaces?.[0], fieldSelector: 'metadata.name=-', signal };
    for await (const { resourceVersion: serverVersion } of this.cluster.list(source.type, query)) {
      const version = source.informers
        .map((informer) => informer.resourceVersion)
        .find((each) => Number(serverVersion) > 0 && Number(each) > Number(serverVersion));
      if (version) return { differences, ahead: { version, serverVersion } };
    }
    return { differences };
  }

  private signal(timeoutMs: number): AbortSignal {
    return AbortSignal.any([this.stopped.signal, AbortSignal.timeout(timeoutMs)]);
  }
}

function isComparable({ kind, type, size, informers }: Source): boolean {
  const synced =
    informers.length > 0 &&
    informers.every((informer) => informer.synced && (informer.running !== false || informer.stoppedBy));
  return kind === 'informer' && type.group !== undefined && synced && (size ?? Infinity) <= LARGEST_SOURCE;
}
