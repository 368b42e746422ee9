// The words for the entries of a history, in the timeline and on the command line alike.
import type {
  Cause,
  DirectRead,
  EventEntry,
  FieldChange,
  Lookup,
  WatchEntry,
  Write,
} from '../../protocol/history';
import type { NodeResult } from '../../protocol/primaries';
import type { State } from '../../protocol/state';
import { failureSummary } from '../failure';
import { count } from '../counts';

const verbs = { add: 'added', update: 'updated', delete: 'deleted', unknown: 'changed' };

export function kindOfSource({ sources }: State, source: string | undefined): string {
  return sources.find(({ id }) => id === source)?.type.kind ?? source ?? 'Object';
}

export function describeEvent(
  state: State,
  { source, key, action = 'unknown' }: Partial<EventEntry>,
): string {
  if (key !== undefined) return `${kindOfSource(state, source)} ${key} ${verbs[action]}`;
  // A poll, an inbound source or a Go channel names no object.
  const name = state.sources.find(({ id }) => id === source)?.name;
  return name ? `An event from ${name}` : 'An event';
}

export function describeFate({ fate, filter, primaries = [], error, key }: EventEntry): string | undefined {
  switch (fate) {
    case 'mapped':
      return primaries.every((primary) => primary === key) ? undefined : `for ${someOf(primaries)}`;
    case 'unmapped':
      return 'dropped: mapped to no primary';
    case 'filtered':
      return `dropped by ${filter ? `filter ${filter.includes(' ') ? `"${filter}"` : filter}` : 'a filter'}`;
    case 'ownWrite':
      return "dropped: the operator's own write";
    case 'failed':
      return `dropped: ${error ? failureSummary(error) : 'its handler threw'}`;
    case 'unknown':
      return undefined;
  }
}

export function describeWatch(state: State, { source, action, error }: WatchEntry): string {
  const what = {
    list: 'listed',
    watch: 'watch began',
    closed: 'watch closed',
    bookmark: 'bookmark',
    unknown: 'watch',
    error: `${error?.verb ?? 'watch'} failed`,
  };

  return `${kindOfSource(state, source)} ${what[action]}`;
}

export function describeMilliseconds(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

export function describeCause(state: State, cause: Cause): string {
  if (cause.kind === 'event') return describeEvent(state, cause);
  return { retry: 'A retry', schedule: 'Its schedule', unknown: 'Unknown' }[cause.kind];
}

export function describeLookup({ found, foundCount, returnedCount }: Lookup): string {
  if (returnedCount < foundCount) return `found ${foundCount}, returned ${returnedCount}`;
  if (foundCount === 0) return 'found nothing';
  return `found ${foundCount > found.length ? count(foundCount, 'object') : someOf(found)}`;
}

/** A write, or a read that bypassed the cache. */
export function describeRequest({ verb, plural, subresource, key }: Write | DirectRead): string {
  return `${verb} ${plural}${subresource ? `/${subresource}` : ''} ${key ?? ''}`.trimEnd();
}

export function describeNode({ state, waitingFor }: NodeResult): string {
  return state === 'waiting' && waitingFor?.length
    ? `waiting for ${someOf(waitingFor)}`
    : state.replace(/[A-Z]/g, ' $&').toLowerCase();
}

/** A dependent without a name of its own goes by its class, whose package says little. */
export function shortName(name: string): string {
  return /^(?:[a-z]\w*\.)+([A-Z][\w$]*(?:#-?\w+)?)$/.exec(name)?.[1] ?? name;
}

export function someOf(names: string[]): string {
  const shown = names.slice(0, 3).map(shortName).join(', ');
  return names.length > 3 ? `${shown} and ${names.length - 3} more` : shown;
}

/** The time of day, in this machine's zone. */
export function clock(at: number, precise = false): string {
  return new Date(at).toLocaleTimeString(
    'en-GB',
    precise ? { hour: '2-digit', minute: '2-digit', second: '2-digit', fractionalSecondDigits: 3 } : {},
  );
}

/** A JSON pointer as kubectl users write it: `spec.ports[0].name`. */
export function fieldName(pointer: string): string {
  return pointer
    .split('/')
    .slice(1)
    .map((part) => part.replaceAll('~1', '/').replaceAll('~0', '~'))
    .map((part) =>
      /^[A-Za-z_][\w-]*$/.test(part)
        ? `.${part}`
        : /^\d+$/.test(part)
          ? `[${part}]`
          : `[${JSON.stringify(part)}]`,
    )
    .join('')
    .replace(/^\./, '');
}

/** A recording without bodies, like a Secret, has the fields that changed and not their values. */
export function hasValues({ before, after }: FieldChange): boolean {
  return before !== undefined || after !== undefined;
}

export function describeChange(change: FieldChange): string {
  if (!hasValues(change)) return 'values not kept';
  const shown = (value: unknown): string =>
    value === undefined ? 'absent' : JSON.stringify(value).slice(0, 120);
  return `${shown(change.before)} → ${shown(change.after)}`;
}
