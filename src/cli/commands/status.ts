import type { Command } from 'commander';
import { sourceHealth } from '../../model/health';
import type { Controller, Info, Source, State } from '../../protocol/state';
import { type Format, formatOption, print, printJson, table } from '../output';
import { targetCommand, type TargetOptions, withTarget } from '../target';

export function register(program: Command): void {
  targetCommand(program, 'status')
    .description('show controllers and event sources, with their sizes and health')
    .addOption(formatOption())
    .action((target: string, options: TargetOptions & { format: Format }) =>
      withTarget(target, options, async (reader) => {
        const [info, state] = await Promise.all([reader.read('info', {}), reader.read('state', {})]);
        if (options.format === 'text') return print(describe(info, state));
        const sources = state.sources.map((source) => {
          const { level, summary, rule } = sourceHealth(source, state.now);
          return { ...source, health: { level, summary, rule } };
        });
        printJson({ ...info, ...state, sources });
      }),
    );
}

function describe(info: Info, state: State): string {
  const libraries = [state.framework, state.client].map(
    (each) => each && `${each.name} ${each.version ?? ''}`.trim(),
  );
  const heading = [info.name, `pid ${info.process.pid}`, ...libraries, state.leadership]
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
      (controller) => `${describeController(controller)}\n${sourceTable(sourcesOf(controller), state.now)}`,
    ),
    state.controllers.length === 0 && 'No controller has started.',
    unused.length > 0 && `Caches that no controller watches\n${sourceTable(unused, state.now)}`,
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

function sourceTable(sources: Source[], now: number): string {
  const rows = sources.map((source) => [
    source.name,
    source.type.kind,
    source.size,
    source.kind === 'informer' && source.type.namespaced !== false
      ? (source.namespaces?.join(',') ?? 'all')
      : undefined,
    [source.labelSelector, source.fieldSelector].filter(Boolean).join(' ') || undefined,
    sourceHealth(source, now).summary,
  ]);
  return table([['SOURCE', 'KIND', 'OBJECTS', 'NAMESPACES', 'SELECTOR', 'HEALTH'], ...rows], '  ');
}
