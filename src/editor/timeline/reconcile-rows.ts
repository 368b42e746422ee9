import { failureSummary } from '../../model/failure';
import {
  clock,
  describeCause,
  describeLookup,
  describeMilliseconds,
  describeNode,
  describeRequest,
  shortName,
} from '../../model/operator/entry-wording';
import type { Cause, Lookup, ReconcileEntry, Write } from '../../protocol/history';
import type { NodeResult } from '../../protocol/primaries';
import type { State } from '../../protocol/state';
import { nodeStates, type Tone } from '../../webview/states';
import type { Place } from '../core/place';
import { count, dotted } from '../core/text';
import { failureDetail } from '../explorer/rows/failure';
import { errorRow } from '../explorer/rows/node';
import type { RunPlace } from '../graph';
import { bad, dim, doubtful, good } from '../tree/icons';
import { facts, type Icon, note, type Row } from '../tree/row';
import type { EntryRow } from './event-rows';

const toneIcons: Record<Tone, Icon> = {
  bad: bad('error'),
  slow: doubtful('clock'),
  busy: { name: 'play' },
  good: good('pass'),
  idle: dim('circle-large-outline'),
};

export function reconcileRow(sessionId: string, state: State, run: ReconcileEntry): EntryRow {
  const { controller, primary, kind, outcome, attempt, error, runs = [] } = run;
  const place: Place = { sessionId, controller, primary, seq: run.seq };
  const argument: RunPlace = { ...place, run };
  const action = runs.length ? { command: 'cacheglass.showWorkflowGraph', argument } : undefined;
  const label = `${kind === 'cleanup' ? 'Cleanup' : 'Reconcile'} ${primary}`;
  const took = describeMilliseconds(run.at - run.startedAt);
  return {
    label,
    description: dotted(
      // The timeline is in the order that things ended.
      clock(run.at, true),
      took,
      outcome !== 'succeeded' && outcome,
      attempt && `retry ${attempt}`,
    ),
    tooltip: facts(`${label}: ${outcome} in ${took}`, {
      Controller: controller,
      Started: clock(run.startedAt, true),
      Version: run.resourceVersion,
      Causes: run.causes.map((cause) => describeCause(state, cause)).join(', '),
      Error: error && failureDetail(error),
    }),
    icon: outcome === 'failed' ? bad('error') : outcome === 'succeeded' ? good('pass') : { name: 'watch' },
    words: ['reconcile'],
    place,
    action,
    children: () => [
      ...(error ? [errorRow(error, place, 'Error')] : []),
      ...group(
        'Causes',
        'zap',
        run.causes.map((cause) => causeRow(state, cause)),
      ),
      ...group('Lookups', 'search', run.lookups.map(lookupRow)),
      ...group('Writes', 'edit', run.writes.map(writeRow)),
      ...group(
        'Dependents',
        'type-hierarchy-sub',
        runs.flatMap(({ nodes }) => nodes).map((node) => ({ ...nodeRow(node), action })),
      ),
      ...(run.dropped
        ? [
            note(
              `${count(run.dropped, 'more cause, lookup or write', 'more causes, lookups and writes')} not kept`,
            ),
          ]
        : []),
      ...(error || run.causes.length + run.lookups.length + run.writes.length + runs.length
        ? []
        : [note('No lookups or writes')]),
    ],
  };
}

function group(label: string, icon: string, rows: EntryRow[]): Row[] {
  if (rows.length === 0) return [];
  const children = (): Row[] => rows.map((row, index) => ({ ...row, id: String(index) }));
  return [
    {
      id: label,
      label,
      description: String(rows.length),
      icon: { name: icon },
      expanded: rows.length <= 8,
      children,
    },
  ];
}

function causeRow(state: State, cause: Cause): EntryRow {
  return {
    label: describeCause(state, cause),
    description: cause.resourceVersion && `version ${cause.resourceVersion}`,
    icon: { name: cause.kind === 'event' ? 'arrow-small-right' : 'watch' },
  };
}

function lookupRow(lookup: Lookup): EntryRow {
  const {
    type,
    via,
    index,
    namespace,
    labelSelector,
    fieldSelector,
    tried,
    found,
    foundCount,
    returnedCount,
    node,
    error,
  } = lookup;
  const result = describeLookup(lookup);
  const ways = {
    primaryIndex: 'the primary index',
    reverseMapper: 'the primary-to-secondary mapper',
    key: 'its key',
    index: `index ${index}`,
    list: 'a list',
    unknown: undefined,
  };
  const lost = returnedCount < foundCount;
  return {
    label: type.kind,
    description: dotted(
      error ? failureSummary(error) : result,
      via === 'key' && !foundCount && tried[0],
      labelSelector,
      fieldSelector,
      node && shortName(node),
    ),
    tooltip: facts(`${type.kind}: ${result}`, {
      By: ways[via],
      Namespace: namespace,
      'Label selector': labelSelector,
      'Field selector': fieldSelector,
      Tried: tried.join(', '),
      Found: found.join(', '),
      Dependent: node,
      Error: error && failureDetail(error),
    }),
    icon: error ? bad('error') : lost ? doubtful('warning') : foundCount ? { name: 'check' } : dim('dash'),
  };
}

function writeRow(write: Write): EntryRow {
  const { code, resourceVersion, node } = write;
  return {
    label: describeRequest(write),
    description: dotted(
      String(code ?? 'no answer'),
      resourceVersion && `version ${resourceVersion}`,
      node && shortName(node),
    ),
    icon: code !== undefined && code < 400 ? { name: 'check' } : bad('error'),
  };
}

function nodeRow(node: NodeResult): EntryRow {
  return {
    label: shortName(node.name),
    description: dotted(describeNode(node), node.error && failureSummary(node.error)),
    icon: toneIcons[nodeStates[node.state].tone],
  };
}
