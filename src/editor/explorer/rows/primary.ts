import { failureSummary } from '../../../model/failure';
import type { Primary, WorkflowRun } from '../../../protocol/primaries';
import type { Controller, Phase } from '../../../protocol/state';
import type { Place } from '../../core/place';
import { dotted, duration, grouped } from '../../core/text';
import { bad, dim, doubtful, plain } from '../../tree/icons';
import { facts, type Icon, note, type Row } from '../../tree/row';
import { failureDetail } from './failure';
import { errorRow, nodeRows } from './node';
import { pagedRows, type Scope, withFindings } from './scope';

const phaseIcons: Record<Phase, Icon> = {
  idle: plain('symbol-class'),
  queued: { name: 'clock' },
  running: { name: 'sync~spin' },
  retrying: doubtful('debug-restart'),
  failed: bad('error'),
  unknown: plain('symbol-class'),
};

export function primariesRow(scope: Scope, controller: Controller, total: number): Row {
  const query = { controller: controller.name, ...scope.filter };
  const place = { sessionId: scope.session.id, controller: controller.name };
  const list = (pages: number, phase?: Phase): Promise<Row[]> =>
    pagedRows(
      scope,
      'primaries',
      { ...query, phase },
      pages,
      (primary) => primaryRow(scope, controller, primary),
      'None',
    );
  return {
    id: 'primaries',
    label: 'Primaries',
    tooltip: 'The objects that it reconciles',
    icon: { name: 'list-unordered' },
    place,
    expanded: true,
    children: async (pages) => {
      const rows = await list(pages);
      if (rows.length >= total || rows.at(-1)?.action !== 'showMore') return rows;
      // Among thousands, the few that fail would be on some later page.
      const groups = (['failed', 'retrying'] as const)
        .filter((phase) => controller.phases[phase])
        .map((phase): Row => ({
          id: `phase:${phase}`,
          label: phase === 'failed' ? 'Failed' : 'Retrying',
          description: grouped(controller.phases[phase] ?? 0),
          icon: phaseIcons[phase],
          place,
          children: (groupPages) => list(groupPages, phase),
        }));
      return [...groups, ...rows];
    },
  };
}

function primaryRow(scope: Scope, controller: Controller, primary: Primary): Row {
  const { key, phase, lastError, runs = [] } = primary;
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
      describePhase(primary, controller, scope.now),
      primary.deletionTimestamp && 'deleting',
      !primary.cached && 'not in the cache',
      lastError ? failureSummary(lastError) : describeProgress(runs),
    ),
    tooltip: () =>
      facts(`${controller.type?.kind ?? 'Primary'} ${key}`, {
        'Last run': primary.lastRunAt && new Date(primary.lastRunAt).toLocaleTimeString(),
        'Next run': primary.nextRunAt && new Date(primary.nextRunAt).toLocaleString(),
        Finalizers: primary.finalizers?.join(', '),
        'Last error': lastError && failureDetail(lastError),
      }),
    icon: primary.cached ? phaseIcons[phase] : dim('symbol-class'),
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

function describePhase(
  { phase, attempt, nextRunAt }: Primary,
  { maxAttempts }: Controller,
  now: number,
): string {
  const limit = maxAttempts !== undefined && maxAttempts > 0 ? ` of ${maxAttempts}` : '';
  const retry = attempt ? `retry ${attempt}${limit}` : 'retry';
  switch (phase) {
    case 'retrying':
      return nextRunAt === undefined ? retry : `${retry} in ${duration(nextRunAt - now)}`;
    case 'running':
      return attempt ? `running ${retry}` : 'running';
    case 'failed':
      return 'failed, no retry left';
    default:
      return phase;
  }
}

/** Names the node that holds up the latest run. */
function describeProgress(runs: WorkflowRun[]): string | undefined {
  const [latest] = runs.toSorted((a, b) => b.at - a.at);
  const held = latest?.nodes.find(({ state }) => state === 'notReady' || state === 'deleting');
  return (
    held && `${held.name.split('.').at(-1)} ${held.state === 'notReady' ? 'not ready' : 'not deleted yet'}`
  );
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
