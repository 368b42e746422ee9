import { type Health, informerHealth, sourceHealth } from '../../../model/health';
import type { WatchEntry } from '../../../protocol/history';
import type { Informer, Source } from '../../../protocol/state';
import type { Place } from '../../core/place';
import { dotted, grouped } from '../../core/text';
import { bad, doubtful, good } from '../../tree/icons';
import { facts, type Icon, moreRow, PAGE_SIZE, type Row } from '../../tree/row';
import { failureDetail } from './failure';
import type { Scope } from './scope';

/** More watches than these get a heading. */
const FEW = 3;

export const healthIcons: Record<Health['level'], Icon> = {
  healthy: good('eye'),
  unknown: { name: 'eye' },
  starting: { name: 'loading~spin' },
  retrying: doubtful('warning'),
  broken: bad('error'),
};

export function isAmiss({ level }: Health): boolean {
  return level !== 'healthy' && level !== 'unknown';
}

/** What is amiss begins with one word, and its summary follows as far as there is room. */
export function describeHealth(health: Health): { essential: string; description: string } {
  const essential = health.level === 'healthy' ? health.summary : health.level;
  const rest = health.summary.replace(/^unknown: /, '');
  return { essential, description: rest === essential ? essential : `${essential}: ${rest}` };
}

export function healthOf(scope: Scope, source: Source): Health {
  return current(
    scope,
    sourceHealth(source, scope.now, (informer) => historyOf(scope, source, informer)),
  );
}

export function watchRows(scope: Scope, source: Source, place: Place): Row[] {
  const watches = source.informers.map((informer) =>
    current(scope, informerHealth(informer, scope.now, historyOf(scope, source, informer))),
  );
  if (watches.length <= FEW) return watches.map((health) => watchRow(health, place, 'Watch: '));
  const amiss = watches.filter(isAmiss);
  const all = [...amiss, ...watches.filter((health) => !isAmiss(health))];
  return [
    {
      id: 'watches',
      label: 'Watches',
      description: `${amiss.length > 0 ? `${grouped(amiss.length)} unhealthy of ` : ''}${grouped(all.length)}`,
      tooltip: 'One for each namespace',
      icon: healthIcons[healthOf(scope, source).level],
      place,
      children: (pages) => {
        const rows = all.slice(0, pages * PAGE_SIZE).map((health) => watchRow(health, place, ''));
        return rows.length < all.length ? [...rows, moreRow(all.length - rows.length)] : rows;
      },
    },
  ];
}

function historyOf({ verdicts }: Scope, source: Source, informer: Informer): readonly WatchEntry[] {
  return verdicts.history.watchEntries(source.id, informer.namespace);
}

/** Of an operator that is out of reach, nothing says that a watch is still open. */
function current({ verdicts }: Scope, health: Health): Health {
  return verdicts.outOfReach
    ? { level: 'unknown', summary: `unknown: was ${health.summary}`, informer: health.informer }
    : health;
}

function watchRow(health: Health, place: Place, prefix: string): Row {
  const { informer = {}, summary, level } = health;
  const { namespace, labelSelector, fieldSelector } = informer;
  const { essential, description } = describeHealth(health);
  const time = (at: number | undefined): string | undefined =>
    at ? new Date(at).toLocaleTimeString() : undefined;
  return {
    id: `watch:${namespace ?? ''}`,
    label: namespace ? `${prefix}${namespace}` : 'Watch',
    essential,
    description: dotted(description, labelSelector, fieldSelector),
    tooltip: () =>
      facts(summary, {
        Namespace: namespace,
        'Label selector': labelSelector,
        'Field selector': fieldSelector,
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
