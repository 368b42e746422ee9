import { failureSummary } from '../../model/failure';
import type { EventEntry, FieldChange, WatchEntry } from '../../protocol/history';
import type { State } from '../../protocol/state';
import { count, dotted, oneLine } from '../core/text';
import { failureDetail } from '../explorer/rows/failure';
import { clock, someOf } from '../graph/wording';
import { bad, dim, doubtful } from '../tree/icons';
import { facts, type Icon, type Row } from '../tree/row';
import { describeChange, fieldName } from './fields';
import { changesOf, type Loop } from './loops';

export type EntryRow = Omit<Row, 'id'>;

const verbs = { add: 'added', update: 'updated', delete: 'deleted', unknown: 'changed' };
const icons = { add: 'diff-added', update: 'diff-modified', delete: 'diff-removed', unknown: 'circle-small' };

export function kindOf({ sources }: State, source: string | undefined): string {
  return sources.find(({ id }) => id === source)?.type.kind ?? source ?? 'Object';
}

export function describeEvent(
  state: State,
  { source, key, action = 'unknown' }: Partial<EventEntry>,
): string {
  if (key !== undefined) return `${kindOf(state, source)} ${key} ${verbs[action]}`;
  // A poll, an inbound source or a Go channel names no object.
  const name = state.sources.find(({ id }) => id === source)?.name;
  return name ? `An event from ${name}` : 'An event';
}

export function eventRow(state: State, event: EventEntry): EntryRow {
  const changes = changesOf(event);
  const label = describeEvent(state, event);
  const fate = fateOf(event);
  return {
    label,
    description: dotted(clock(event.at, true), fate),
    tooltip: facts(label, {
      Outcome: fate,
      Version: event.resourceVersion,
      Controller: event.controller,
      Owners: event.owners?.map(({ kind, name }) => `${kind} ${name}`).join(', '),
      Error: event.error && failureDetail(event.error),
    }),
    icon: iconOf(event),
    action: diffOf(event),
    children: changes.length ? () => fieldRows(changes, event) : undefined,
  };
}

export function loopRow(state: State, { latest, updates, fields }: Loop): Row {
  const label = `${kindOf(state, latest.source)} ${latest.key} keeps changing`;
  return {
    id: `loop:${latest.source} ${latest.key}`,
    label,
    description: `${count(updates, 'write')} by the operator`,
    tooltip: `${label}\nAmong the entries shown, the operator changed these fields ${updates} times.`,
    icon: doubtful('sync'),
    expanded: true,
    children: () => fieldRows(fields, latest),
  };
}

export function watchRow(
  state: State,
  { source, namespace, action, at, error, resourceVersion }: WatchEntry,
): EntryRow {
  const what = {
    list: 'listed',
    watch: 'watch began',
    closed: 'watch closed',
    bookmark: 'bookmark',
    unknown: 'watch',
    error: `${error?.verb ?? 'watch'} failed`,
  };
  return {
    label: `${kindOf(state, source)} ${what[action]}`,
    description: dotted(
      clock(at, true),
      namespace,
      error
        ? oneLine(`${error.code ?? ''} ${error.message ?? error.reason ?? ''}`)
        : // client-go asks for version 0, which means any.
          resourceVersion && resourceVersion !== '0' && `version ${resourceVersion}`,
    ),
    icon: error ? bad('eye-closed') : dim('eye'),
  };
}

function fieldRows(changes: FieldChange[], event: EventEntry): Row[] {
  return changes.map((change) => ({
    id: change.path,
    label: fieldName(change.path),
    description: describeChange(change),
    icon: { name: 'symbol-field' },
    action: diffOf(event),
  }));
}

function diffOf(event: EventEntry): Row['action'] {
  return event.changes?.length ? { command: 'cacheglass.openEventDiff', argument: event } : undefined;
}

function fateOf({ fate, filter, primaries = [], error, key }: EventEntry): string | undefined {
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

function iconOf({ fate, action }: EventEntry): Icon {
  if (fate === 'failed') return bad('circle-slash');
  return fate === 'mapped' || fate === 'unknown' ? { name: icons[action] } : dim('circle-slash');
}
