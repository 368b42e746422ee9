import { goPrimaryIn } from '../../../logs/errors';
import { primaryOf } from '../../../logs/josdk';
import { BoundedMap } from '../../../model/bounded-map';
import type { LogLine, LogRecord, Place } from '../../../logs/records';
import { codeBehind } from '../../../logs/stack';
import { detach } from '../../../logs/text';
import type { LogTime } from '../../../logs/time';
import type { RuleId, Severity } from '../../../model/finding';
import type { CodeRef } from '../../../protocol/common';

/** A rule's conclusion, before it is given a file and a count. */
export interface Report {
  rule: RuleId;
  severity: Severity;
  message: string;
  seen: Sightings<unknown>;
  kind?: string;
  causedBy?: RuleId;
  /** Other lines that the conclusion rests on. */
  steps?: { place: Place; message: string }[];
}

const MAX_NAMES = 5;
const MAX_GROUPS = 500;

const claims = new WeakMap<LogRecord, Sightings<unknown>[]>();

/** The sightings that this record has been counted in so far. */
export function claimsOn(record: LogRecord): Sightings<unknown>[] {
  return claims.get(record) ?? [];
}

/** The repeats of one fault. A record counts once, however often its chain of causes restates the error. */
export class Sightings<T> {
  count = 0;
  readonly first: Place;
  last: Place;
  earliest?: LogTime;
  latest?: LogTime;
  code?: CodeRef;
  readonly primaries = new Set<string>();
  readonly objects = new Set<string>();
  private recordStart = -1;

  constructor(
    { number, length }: Place,
    public detail: T,
  ) {
    this.first = this.last = { number, length };
  }

  get spanMs(): number {
    return (this.latest?.ms ?? 0) - (this.earliest?.ms ?? 0);
  }

  add(line: LogLine, record: LogRecord): void {
    this.code ??= codeBehind(line);
    if (record.lines[0]!.number === this.recordStart) return;
    this.recordStart = record.lines[0]!.number;
    claims.set(record, [...claimsOn(record), this]);
    this.count++;
    this.last = { number: line.number, length: line.length };
    this.name('primaries', primaryOf(record) ?? goPrimaryIn(record.lines[0]!.text));
    if (!record.time || (this.earliest && this.earliest.scale !== record.time.scale)) return;
    const time = { ...record.time, text: detach(record.time.text) };
    if (!this.earliest || time.ms < this.earliest.ms) this.earliest = time;
    if (!this.latest || time.ms > this.latest.ms) this.latest = time;
  }

  name(role: 'primaries' | 'objects', key: string | undefined): void {
    if (key && this[role].size < MAX_NAMES) this[role].add(key);
  }
}

/** Sightings by what makes two of them the same fault. The first one gives the detail. */
export class Tally<T> {
  private readonly groups = new BoundedMap<Sightings<T>>(MAX_GROUPS);

  add(key: string, detail: T, line: LogLine, record: LogRecord): Sightings<T> {
    const seen = this.groups.get(key) ?? new Sightings(line, detail);
    seen.add(line, record);
    this.groups.set(key, seen);
    return seen;
  }

  get(key: string): Sightings<T> | undefined {
    return this.groups.get(key);
  }

  all(): Sightings<T>[] {
    return [...this.groups.values()];
  }
}

export function listNames(names: Set<string>): string {
  const all = [...names];
  return all.length > 3 ? `${all.slice(0, 3).join(', ')} and others` : all.join(', ');
}
