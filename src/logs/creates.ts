import { parseKey } from '../model/keys';
import { type Conflict, conflictIn, keysIn, primaryOf } from './josdk';
import { BoundedMap } from '../model/bounded-map';
import type { LogLine, LogRecord, Place } from './records';
import { passesThrough } from './stack';
import { captures } from './text';

export interface LoggedLookup {
  place: Place;
  count: number;
  /** The ids that the index gave, each with whether the cache then had it. */
  ids: Map<string, boolean>;
}

interface Lookups {
  latest?: LoggedLookup;
  /** A lookup that found nothing, and that no create has followed yet. */
  empty?: Place;
}

/** A create that the API server refused because the object exists, with what debug lines say led to it. */
export interface RefusedCreate extends Conflict, Lookups {
  primary?: string;
  kind?: string;
  createdAt?: Place;
}

type Create = Lookups & { primary: string; kind: string; createdAt: Place };

const MAX_PRIMARIES = 256;
const MAX_IDS = 256;
const MAX_OBJECTS = 10_000;
const CREATE_FRAME = /KubernetesDependentResource\.create\(|AbstractDependentResource\.handleCreate\(/;
const CACHE_HIT = /Resource found in cache: true|(?<!not )found in (?:informer|temporary) cache,? for/;
const EVENT = /On (?:add|update) event received for|Processing event in temp cache|processEvent: /;

/** Follows JOSDK's debug lines from a lookup to the create that it led to, and on to the server's answer. */
export class CreateTrail {
  static readonly cue = new RegExp(
    `Found secondary ids|Creating '|Updating '|Failure executing|ExecutionScope\\{|${CACHE_HIT.source}|${EVENT.source}`,
  );

  private readonly lookups = new BoundedMap<Lookups>(MAX_PRIMARIES);
  private readonly awaited = new BoundedMap<LoggedLookup>(MAX_OBJECTS);
  private readonly creates = new BoundedMap<Create>(MAX_PRIMARIES);
  private readonly delivered = new BoundedMap<true>(MAX_OBJECTS);

  read({ text, number, length }: LogLine): void {
    if (text.includes('Using PrimaryToSecondaryIndex')) return this.readLookup(text, { number, length });
    const [verb, name, kind] = captures(/(Creating|Updating) '([^']+)' (\w+) for primary /, text) ?? [];
    const hit = !verb && CACHE_HIT.test(text);
    const key = verb || hit || EVENT.test(text) ? keysIn(text)[0] : undefined;
    if (!key) return;
    if (verb === 'Updating') this.creates.delete(name!);
    else if (verb) {
      const lookups = this.lookups.get(key);
      this.creates.set(name!, { ...lookups, primary: key, kind: kind!, createdAt: { number, length } });
      this.lookups.set(key, { latest: lookups?.latest });
    } else if (hit) this.awaited.get(key)?.ids.set(key, true);
    else this.delivered.set(key, true);
  }

  refusedCreateIn(line: LogLine, record: LogRecord): RefusedCreate | undefined {
    const conflict = conflictIn(line.text);
    // Replicas race for the lease by design.
    if (!conflict || /^(?:leases|events)\b/.test(conflict.resource)) return undefined;
    const logged = this.creates.get(parseKey(conflict.key).name);
    const create = logged && isPluralOf(conflict.resource, logged.kind) ? logged : undefined;
    // JOSDK creates by an apply at resourceVersion 1, whose 409 reads like that of any stale update.
    const isApply = conflict.verb === 'PATCH' && !/\/status[?.]/.test(line.text);
    if (!conflict.exists && !(isApply && (create || passesThrough(line, CREATE_FRAME)))) return undefined;
    const primary = primaryOf(record);
    return { ...conflict, ...(create ?? { primary, ...this.lookups.get(primary ?? '') }) };
  }

  /** Whether some informer got an event for this key. */
  wasDelivered(key: string): boolean {
    return this.delivered.has(key);
  }

  private readLookup(text: string, place: Place): void {
    const [primary, ...found] = keysIn(text);
    if (!primary) return;
    if (!found.length) return void this.lookups.set(primary, { empty: place });
    const ids = new Map(found.slice(0, MAX_IDS).map((key) => [key, false]));
    const latest = { place, count: found.length, ids };
    for (const key of ids.keys()) this.awaited.set(key, latest);
    this.lookups.set(primary, { latest, empty: this.lookups.get(primary)?.empty });
  }
}

function isPluralOf(resource: string, kind: string): boolean {
  const stem = kind.toLowerCase().replace(/y$/, '');
  return resource.startsWith(stem) && /^(?:e?s|ies|ys)?(?:\.|$)/.test(resource.slice(stem.length));
}
