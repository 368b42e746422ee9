import { type Health, informerHealth, sourceHealth } from '../../../model/health';
import type { WatchEntry } from '../../../protocol/history';
import type { Controller, Informer, Input, Mapper, Source } from '../../../protocol/state';
import type { Place } from '../../core/place';
import { dotted, duration, grouped } from '../../core/text';
import { bad, doubtful, good } from '../../tree/icons';
import { facts, type Icon, type Row } from '../../tree/row';
import { failureDetail, simpleName } from './failure';
import { indexRows } from './indexes';
import { layerRows } from './objects';
import { type Scope, unavailableRows, withFindings } from './scope';

const sourceIcons: Record<Source['kind'], string> = {
  informer: 'database',
  polling: 'cloud-download',
  inbound: 'inbox',
  other: 'symbol-event',
  unknown: 'symbol-event',
};

const healthIcons: Record<Health['level'], Icon> = {
  healthy: good('eye'),
  unknown: { name: 'eye' },
  starting: { name: 'loading~spin' },
  retrying: doubtful('warning'),
  broken: bad('error'),
};

/** `ambiguous` says that a sibling caches the same kind, so that the row needs the source's name. */
export function sourceRow(
  scope: Scope,
  source: Source,
  controller: Controller | undefined,
  ambiguous: boolean,
): Row {
  const place: Place = { sessionId: scope.session.id, controller: controller?.name, source: source.id };
  const inputs = controller?.inputs.filter((input) => input.source === source.id) ?? [];
  const health = current(
    scope,
    sourceHealth(source, scope.now, (informer) => historyOf(scope, source, informer)),
  );
  const troubled = health.level !== 'healthy' && health.level !== 'unknown';
  const informer = source.kind === 'informer';
  const row: Row = {
    id: source.id,
    label: source.type.kind,
    description: dotted(
      source.size !== undefined && grouped(source.size),
      troubled && health.summary,
      ambiguous && shortName(source),
      informer ? describeNamespaces(source) : describeExternal(source),
      source.labelSelector,
      source.fieldSelector,
      source.informers.some((each) => each.labelSelector ?? each.fieldSelector) && 'selectors by namespace',
      source.server && 'another cluster',
    ),
    tooltip: () =>
      facts(source.name, {
        Type: source.type.className ?? source.type.kind,
        'API server': source.server,
        Namespaces: informer && describeNamespaces(source),
        'Label selector': source.labelSelector,
        'Field selector': source.fieldSelector,
        Health: health.summary,
        'Size as JSON':
          source.approximateBytes && `about ${grouped(Math.ceil(source.approximateBytes / 1024))} KB`,
        Store: source.bounded && 'bounded, so it may hold only the name of an object',
        Registered: source.dynamic && 'after the controller started',
      }),
    icon: troubled ? healthIcons[health.level] : { name: sourceIcons[source.kind] },
    words: ['source', informer && 'informer', (source.code ?? controller?.code) && 'code'],
    place,
    children: () => [
      ...layerRows(scope, source, place),
      ...indexRows(scope, source, controller, place),
      ...inputs.flatMap((input, index) => inputRows(input, index, place)),
      ...source.informers.map((each) => watchRow(scope, source, each, place)),
      ...unavailableRows(source.unavailable),
    ],
  };
  return withFindings(row, scope, ({ sourceId }) => sourceId === source.id);
}

/** Default names are whole class names. */
function shortName({ name, code }: Source): string {
  return name === code?.className ? (simpleName(code) ?? name) : name;
}

function describeNamespaces({ namespaces, type }: Source): string {
  if (namespaces) return namespaces.length > 3 ? `${namespaces.length} namespaces` : namespaces.join(', ');
  return type.namespaced === false ? 'cluster-scoped' : 'all namespaces';
}

function describeExternal({ kind, polling }: Source): string {
  if (kind !== 'polling') return kind === 'inbound' ? 'inbound' : 'external';
  const period = polling?.periodMs;
  return period ? `polled every ${period < 1000 ? `${period} ms` : duration(period)}` : 'polled';
}

function inputRows({ role, mapper, reverseMapper, filters = [] }: Input, index: number, place: Place): Row[] {
  const rows: Row[] = [];
  const add = (label: string, icon: string, description: string, meaning: string, code: Place): void => {
    rows.push({
      id: `${label}:${index}`,
      label,
      description,
      tooltip: `${meaning}\n${description}`,
      icon: { name: icon },
      place: code,
      action: { command: 'cacheglass.goToCode', argument: code },
    });
  };
  if (mapper && role !== 'primary')
    add('Mapper', 'arrow-swap', describeMapper(mapper), 'Gives each object to its primaries.', {
      ...place,
      part: 'mapper',
    });
  if (reverseMapper) {
    const name = simpleName(reverseMapper) ?? 'custom';
    add('Reverse mapper', 'arrow-swap', name, "Names a primary's secondaries.", {
      ...place,
      code: reverseMapper,
    });
  }
  if (filters.length > 0)
    add(
      'Filters',
      'filter',
      filters.map(({ name }) => name).join(', '),
      'An event must pass all of these.',
      place,
    );
  return rows;
}

function describeMapper(mapper: Mapper): string {
  switch (mapper.kind) {
    case 'self':
      return 'the object itself';
    case 'owner':
      return dotted(
        `${mapper.controllerOnly ? 'controlling ' : ''}owner${mapper.ownerKind ? ` of kind ${mapper.ownerKind}` : ''}`,
        mapper.clusterScoped && 'without a namespace',
      );
    case 'label':
    case 'annotation':
      return `${mapper.kind} ${[mapper.nameKey, mapper.namespaceKey].filter(Boolean).join(', ')}`;
    default:
      return dotted('custom', simpleName(mapper.code));
  }
}

function historyOf({ verdicts }: Scope, source: Source, informer: Informer): readonly WatchEntry[] {
  return verdicts.history.watchEntries(source.id, informer.namespace);
}

/** Of an operator that is out of reach, nothing says that a watch is still open. */
function current({ verdicts }: Scope, health: Health): Health {
  return verdicts.outOfReach ? { level: 'unknown', summary: `unknown: was ${health.summary}` } : health;
}

function watchRow(scope: Scope, source: Source, informer: Informer, place: Place): Row {
  const { level, summary } = current(
    scope,
    informerHealth(informer, scope.now, historyOf(scope, source, informer)),
  );
  const { labelSelector, fieldSelector } = informer;
  const time = (at: number | undefined): string | undefined =>
    at ? new Date(at).toLocaleTimeString() : undefined;
  return {
    id: `watch:${informer.namespace ?? ''}`,
    label: informer.namespace ? `Watch: ${informer.namespace}` : 'Watch',
    description: dotted(summary, labelSelector, fieldSelector),
    tooltip: () =>
      facts(summary, {
        'Last list': time(informer.lastListAt),
        'Watch opened': time(informer.lastWatchAt),
        'Last message': time(informer.lastMessageAt),
        'Resource version': informer.resourceVersion,
        'Last error': informer.failing?.last.message,
        'Stopped by': informer.stoppedBy && failureDetail(informer.stoppedBy),
      }),
    icon: healthIcons[level],
    place,
  };
}
