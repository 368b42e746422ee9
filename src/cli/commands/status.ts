import type { Command } from 'commander';
import type { StatusResult } from '../../app/status';
import type { TargetRequest } from '../../app/target';
import type { Controller } from '../../protocol/state';
import { type Flags, formatOption, targetCommand } from '../options';
import { print, printJson, table } from '../output';
import { terminal } from '../terminal';

export function register(program: Command): void {
  targetCommand(program, 'status')
    .description('show controllers and event sources, with their sizes and health')
    .addOption(formatOption())
    .action(async (target: string, flags: Flags<TargetRequest>) => {
      const result = await (await import('../../app/status')).status({ ...flags, target }, terminal);
      if (flags.format === 'json') printJson(result);
      else print(formatStatus(result));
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
  const unavailable = [state, ...state.controllers, ...state.sources].flatMap(
    (part) => part.unavailable ?? [],
  );
  return [
    heading,
    ...state.controllers.map(
      (controller) => `${describeController(controller)}\n${sourceTable(sourcesOf(controller))}`,
    ),
    state.controllers.length === 0 && 'No controller has started.',
    unused.length > 0 && `Caches that no controller watches\n${sourceTable(unused)}`,
    [...new Set(unavailable.map(({ what, reason }) => `Unavailable: ${what}: ${reason}`))].join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function describeController({ name, type, running, phases }: Controller): string {
  const counts = Object.entries(phases).filter(([, count]) => count > 0);
  const primaries = counts.map(([phase, count]) => `${count} ${phase}`).join(', ') || 'no primaries';
  return [name, type?.kind, primaries, !running && 'not processing events'].filter(Boolean).join(' · ');
}

function sourceTable(sources: StatusResult['sources']): string {
  const rows = sources.map((source) => [
    source.name,
    source.type.kind,
    source.size,
    source.kind === 'informer' && source.type.namespaced !== false
      ? (source.namespaces?.join(',') ?? 'all')
      : undefined,
    [source.labelSelector, source.fieldSelector].filter(Boolean).join(' ') || undefined,
    source.health.summary,
  ]);
  return table([['SOURCE', 'KIND', 'OBJECTS', 'NAMESPACES', 'SELECTOR', 'HEALTH'], ...rows], '  ');
}
