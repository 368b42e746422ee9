import { type Coverage, describeChecked } from '../../../app/coverage';
import { frameworkOf } from '../../../model/frameworks';
import type { Controller, Source, State } from '../../../protocol/state';
import { describeStatus, statusIcons } from '../../core/status';
import { count, dotted } from '../../core/text';
import { dim } from '../../tree/icons';
import { facts, note, type Row } from '../../tree/row';
import { findingsRows } from './findings';
import { describeTrouble, primariesRow } from './primary';
import { type Scope, unavailableRows, withFindings } from './scope';
import { sourceRow } from './source';

export function operatorRow(scope: Scope & { coverage?: Coverage }): Row {
  const { id, info, state, status } = scope.session;
  const { coverage } = scope;
  const isCurrent = !('reason' in status);
  return {
    id,
    label: info.name,
    description: dotted(
      status.kind !== 'live' && describeStatus(status),
      isCurrent && describeGaps(coverage),
      state.leadership !== 'unknown' && state.leadership,
      // Replicas share a name.
      /^pod\/[^@]+/.exec(id)?.[0],
      describeFramework(state),
      status.kind === 'live' && 'live',
    ),
    tooltip: () =>
      facts(info.name, {
        Connection: 'reason' in status && `${status.reason} Cacheglass keeps trying to get it back.`,
        'State as of': 'asOf' in status && new Date(status.asOf).toLocaleString(),
        Checked: coverage && (coverage.nothingChecked ? 'nothing' : describeChecked(coverage.checked)),
        'Not checked': coverage?.notChecked.map((sentence) => `\n• ${sentence}`).join(''),
        Process: `${info.process.pid}, ${info.process.runtime}`,
        Client: state.client && `${state.client.name} ${state.client.version ?? ''}`,
        'API server': state.server,
        Probe: `${info.probe.version}${info.probe.late ? ', which began to record after the operator started' : ''}`,
      }),
    icon: { name: statusIcons[status.kind] },
    words: ['operator', status.kind],
    place: { sessionId: id },
    expanded: true,
    children: () => [
      ...findingsRows(scope),
      ...state.controllers.map((controller) => controllerRow(scope, controller)),
      ...(state.controllers.length === 0 ? [note('No controller has started yet')] : []),
      ...otherCachesRows(scope),
      ...unavailableRows(state.unavailable),
    ],
  };
}

function describeGaps(coverage: Coverage | undefined): string | undefined {
  if (coverage?.nothingChecked) return 'not checked';
  return coverage?.notChecked.length ? 'partly checked' : undefined;
}

function describeFramework(state: State): string | undefined {
  return state.framework && `${frameworkOf(state).title} ${state.framework.version ?? ''}`.trim();
}

function controllerRow(scope: Scope, controller: Controller): Row {
  const { id: sessionId, state } = scope.session;
  const { name, type, phases, running } = controller;
  const total = Object.values(phases).reduce((sum, amount) => sum + amount, 0);
  const inputs = controller.inputs.toSorted(
    (a, b) => Number(b.role === 'primary') - Number(a.role === 'primary'),
  );
  const sources = [...new Set(inputs.map(({ source }) => source))].flatMap(
    (id) => state.sources.find((source) => source.id === id) ?? [],
  );
  const row: Row = {
    id: `controller:${name}`,
    label: name,
    description: dotted(
      describeTrouble(scope, controller),
      type?.kind,
      count(total, 'primary', 'primaries'),
      !running && 'not running',
    ),
    tooltip: () =>
      facts(name, {
        Class: controller.code?.className,
        Reconciles: type && dotted(type.kind, [type.group, type.version].filter(Boolean).join('/')),
        Finalizer: controller.finalizer,
      }),
    icon: running ? { name: 'server-process' } : dim('server-process'),
    words: ['controller', controller.code && 'code', !!controller.workflows?.length && 'workflows'],
    place: { sessionId, controller: name },
    expanded: state.controllers.length <= 2,
    children: () => [
      { ...cachesRow(scope, sources, controller), expanded: true },
      primariesRow(scope, controller, total),
      ...unavailableRows(controller.unavailable),
    ],
  };
  return withFindings(
    row,
    scope,
    (subject) =>
      subject.controller === name ||
      (!subject.controller && sources.some(({ id }) => id === subject.sourceId)),
  );
}

function cachesRow(scope: Scope, sources: Source[], controller?: Controller): Row {
  return {
    id: 'caches',
    label: controller ? 'Caches' : 'Other caches',
    tooltip: controller ? 'Its event sources, and what each holds' : 'Caches that no controller listens to',
    icon: { name: 'layers' },
    place: { sessionId: scope.session.id, controller: controller?.name },
    children: () => {
      const rows = sources.map((source) => {
        const ambiguous = sources.some((other) => other !== source && other.type.kind === source.type.kind);
        return sourceRow(scope, source, controller, ambiguous);
      });
      return rows.length > 0 ? rows : [note('No event source has started yet')];
    },
  };
}

function otherCachesRows(scope: Scope): Row[] {
  const { controllers, sources } = scope.session.state;
  const used = new Set(controllers.flatMap(({ inputs }) => inputs.map(({ source }) => source)));
  const others = sources.filter(({ id }) => !used.has(id));
  return others.length > 0 ? [cachesRow(scope, others)] : [];
}
