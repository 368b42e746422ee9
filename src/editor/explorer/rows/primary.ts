import { type Group, groupsOf } from '../../../model/groups';
import {
  countByState,
  isTroubled,
  type Judged,
  type VerdictState,
  worstFirst,
} from '../../../model/operator/verdict';
import type { Primary, WorkflowRun } from '../../../protocol/primaries';
import type { Controller } from '../../../protocol/state';
import type { Place } from '../../core/place';
import { dotted, duration, grouped } from '../../core/text';
import { bad, dim, doubtful, good } from '../../tree/icons';
import { facts, type Icon, moreRow, note, PAGE_SIZE, type Row } from '../../tree/row';
import { failureDetail } from './failure';
import { errorRow, nodeRows } from './node';
import { pagedRows, type Scope, withFindings } from './scope';

const verdictIcons: Record<VerdictState, Icon> = {
  stuck: bad('debug-pause'),
  failing: bad('error'),
  looping: doubtful('sync'),
  unknown: dim('question'),
  waiting: { name: 'clock' },
  working: { name: 'sync~spin' },
  settled: good('pass'),
};

/** A group of at most this many starts open. */
const FEW = 5;

/** As in `1 stuck, 2 failing`. */
export function describeTrouble({ verdicts }: Scope, controller: Controller): string {
  const counts = Object.entries(countByState(verdicts.lastTroubled(controller)));
  return counts.flatMap(([state, amount]) => (amount ? `${grouped(amount)} ${state}` : [])).join(', ');
}

/** The troubled come first. The others stay in the order of their names, so that a run does not move a row. */
export function primariesRow(scope: Scope, controller: Controller, total: number): Row {
  const { verdicts, filter } = scope;
  const place = { sessionId: scope.session.id, controller: controller.name };
  return {
    id: 'primaries',
    label: 'Primaries',
    description: describeTrouble(scope, controller) || undefined,
    tooltip: 'The objects that it reconciles',
    icon: { name: 'list-unordered' },
    place,
    expanded: true,
    children: async (pages) => {
      const shown = new Map<string, Judged>();
      const rowOf = async (primary: Primary): Promise<Row> => {
        const judged = await verdicts.judge(controller, primary);
        shown.set(primary.key, judged);
        return primaryRow(scope, judged);
      };
      const rows = await pagedRows(
        scope,
        'primaries',
        { controller: controller.name, ...filter },
        pages,
        rowOf,
        'None',
      );
      const isWhole = rows.length >= total || rows.at(-1)?.action !== 'showMore';
      // Only the probe can match labels, so under a label filter nothing is added to what it listed.
      const elsewhere = (filter.labelSelector ? [] : await verdicts.troubled(controller)).filter(
        ({ primary: { key } }) =>
          key.toLowerCase().includes(filter.contains?.toLowerCase() ?? '') && !(isWhole && shown.has(key)),
      );
      // Among thousands, the few in trouble would be on some later page.
      if (!isWhole)
        return [
          ...groupsOf(elsewhere, ({ verdict }) => verdict.state).map((group) =>
            groupRow(scope, group, place),
          ),
          ...rows,
        ];
      const troubled = [...shown.values(), ...elsewhere]
        .filter(({ verdict }) => isTroubled(verdict.state))
        .sort(worstFirst);
      const others = rows.filter(
        ({ id }) =>
          !troubled.some(({ primary }) => primary.key === id) && (shown.has(id) || troubled.length === 0),
      );
      return [...troubled.map((judged) => primaryRow(scope, judged)), ...others];
    },
  };
}

function groupRow(scope: Scope, group: Group<Judged>, place: Place): Row {
  const { state } = group[0].verdict;
  return {
    id: `state:${state}`,
    label: state.replace(/^./, (letter) => letter.toUpperCase()),
    description: grouped(group.length),
    icon: verdictIcons[state],
    place,
    expanded: group.length <= FEW,
    children: (pages) => {
      const rows = group.slice(0, pages * PAGE_SIZE).map((judged) => primaryRow(scope, judged));
      return rows.length < group.length ? [...rows, moreRow(group.length - rows.length)] : rows;
    },
  };
}

function primaryRow(scope: Scope, { controller, primary, verdict }: Judged): Row {
  const { key, lastError, runs = [] } = primary;
  const source = controller.inputs.find(({ role }) => role === 'primary')?.source;
  const place: Place = {
    sessionId: scope.session.id,
    controller: controller.name,
    primary: key,
    source,
    key,
  };
  const hasWorkflows = !!controller.workflows?.length;
  const children = (): Row[] => [
    ...(lastError ? [errorRow(lastError, place, 'Last error')] : []),
    ...runRows(scope, controller, runs, place),
    ...(hasWorkflows && runs.length === 0 ? [note('No workflow run seen yet')] : []),
  ];
  const row: Row = {
    id: key,
    label: key,
    description: dotted(
      verdict.summary,
      !scope.verdicts.outOfReach && describeRetry(primary, controller, scope.now),
      primary.deletionTimestamp && !verdict.summary.endsWith('deleting') && 'deleting',
    ),
    tooltip: () =>
      facts(verdict.message, {
        'Last run': primary.lastRunAt && new Date(primary.lastRunAt).toLocaleTimeString(),
        'Next run': primary.nextRunAt && new Date(primary.nextRunAt).toLocaleString(),
        Finalizers: primary.finalizers?.join(', '),
        'Last error': lastError && failureDetail(lastError),
      }),
    icon: verdictIcons[verdict.state],
    words: ['primary', hasWorkflows && 'workflows', controller.code && 'code'],
    place,
    ...(hasWorkflows || lastError ? { children } : { action: source ? 'openObject' : undefined }),
  };
  return withFindings(
    row,
    scope,
    (subject) => subject.controller === controller.name && !!subject.primaries?.includes(key),
  );
}

function describeRetry(
  { phase, attempt, nextRunAt }: Primary,
  { maxAttempts = 0 }: Controller,
  now: number,
): string | undefined {
  if (phase === 'failed') return 'no retry left';
  if (!attempt) return undefined;
  const retry = `retry ${attempt}${maxAttempts > 0 ? ` of ${maxAttempts}` : ''}`;
  return phase === 'retrying' && nextRunAt !== undefined ? `${retry} in ${duration(nextRunAt - now)}` : retry;
}

/** The usual single run needs no heading. */
function runRows(scope: Scope, controller: Controller, runs: WorkflowRun[], place: Place): Row[] {
  const [only] = runs;
  if (runs.length === 1 && only?.kind === 'reconcile') return nodeRows(scope, controller, only, place);
  return runs
    .toSorted((a, b) => a.kind.localeCompare(b.kind) || a.workflow.localeCompare(b.workflow))
    .map((run) => ({
      id: `${run.kind}:${run.workflow}`,
      label: run.kind === 'cleanup' ? 'Cleanup' : 'Reconcile',
      description: (controller.workflows?.length ?? 0) > 1 ? run.workflow : undefined,
      icon: { name: run.kind === 'cleanup' ? 'trash' : 'type-hierarchy-sub' },
      place: { ...place, workflow: run.workflow },
      expanded: run.kind === 'cleanup' || !runs.some(({ kind }) => kind === 'cleanup'),
      children: () => nodeRows(scope, controller, run, place),
    }));
}
