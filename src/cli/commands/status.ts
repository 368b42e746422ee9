import type { Command } from 'commander';
import type { StatusResult } from '../../app/status';
import type { TargetRequest } from '../../app/target';
import { describeBytes } from '../../model/counts';
import { shortName } from '../../model/operator/entry-wording';
import type { Controller } from '../../protocol/state';
import { type Flags, formatOption, targetCommand } from '../options';
import { print, printJson, remark, table } from '../output';
import { terminal } from '../terminal';
import { formatCounts, formatVerdict } from '../verdicts';

export function register(program: Command): void {
  targetCommand(program, 'status')
    .description(
      'show controllers and event sources, with their sizes and health, and the primaries in trouble',
    )
    .addOption(formatOption())
    .action(async (target: string, flags: Flags<TargetRequest>) => {
      const result = await (await import('../../app/status')).status({ ...flags, target }, terminal);
      if (flags.format === 'json') return printJson(result);
      print(formatStatus(result));
      result.troubled.notes.forEach(remark);
    });
}

export function formatStatus(state: StatusResult): string {
  const libraries = [state.framework, state.client].map(
    (each) => each && `${each.name} ${each.version ?? ''}`.trim(),
  );
  const heading = [state.name, `pid ${state.process.pid}`, ...libraries, state.leadership]
    .filter(Boolean)
    .join(' · ');
  const sourcesOf = ({ inputs }: Controller) =>
    inputs.flatMap((input) => state.sources.filter(({ id }) => id === input.source));
  const unused = state.sources.filter(
    (source) => !state.controllers.some((controller) => sourcesOf(controller).includes(source)),
  );
  const unavailable = [{ ...state, name: 'the operator' }, ...state.controllers, ...state.sources].flatMap(
    ({ name, unavailable = [] }) =>
      unavailable.map(({ what, reason }) => `Unavailable: the ${what} of ${name}: ${reason}`),
  );
  return [
    heading,
    formatTrouble(state.troubled),
    ...state.controllers.map(
      (controller) => `${describeController(controller)}\n${sourceTable(sourcesOf(controller))}`,
    ),
    state.controllers.length === 0 && 'No controller has started.',
    unused.length > 0 && `Caches that no controller watches\n${sourceTable(unused)}`,
    [...new Set(unavailable)].join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function formatTrouble(troubled: StatusResult['troubled']): string | undefined {
  const { total, items } = troubled;
  if (total === 0) return undefined;
  const rest =
    total > items.length ? [`And ${total - items.length} more, which "cacheglass primaries" lists.`] : [];
  return [`In trouble: ${formatCounts(troubled)}`, ...items.map(formatVerdict), ...rest].join('\n  ');
}

function formatNamespaces(namespaces: string[] | undefined): string {
  if (!namespaces) return 'all';
  const whole = namespaces.join(',');
  return namespaces.length > 2 && whole.length > 40
    ? `${namespaces[0]} and ${namespaces.length - 1} more`
    : whole;
}

function describeController({ name, type, running, phases }: Controller): string {
  const counts = Object.entries(phases).filter(([, count]) => count > 0);
  const primaries = counts.map(([phase, count]) => `${count} ${phase}`).join(', ') || 'no primaries';
  return [name, type?.kind, primaries, !running && 'not processing events'].filter(Boolean).join(' · ');
}

function sourceTable(sources: StatusResult['sources']): string {
  const rows = sources.map((source) => [
    shortName(source.name),
    source.type.kind,
    source.size,
    source.approximateBytes === undefined ? undefined : describeBytes(source.approximateBytes),
    source.kind === 'informer' && source.type.namespaced !== false
      ? formatNamespaces(source.namespaces)
      : undefined,
    [source.labelSelector, source.fieldSelector].filter(Boolean).join(' ') || undefined,
    source.health.summary,
  ]);
  return table([['SOURCE', 'KIND', 'OBJECTS', 'SIZE', 'NAMESPACES', 'SELECTOR', 'HEALTH'], ...rows], '  ');
}
