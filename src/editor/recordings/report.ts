import type { Finding } from '../../model/finding';
import type { Controller, Info, Input, Source, State } from '../../protocol/state';
import { bareGraph } from '../graph/live-graph';
import { toMermaid } from '../graph/mermaid';

/** Markdown for a bug report. It has no object's content and no address, and so only counts what was not checked. */
export function reportOf(info: Info, state: State, findings: readonly Finding[], notChecked = 0): string {
  const versions = [
    state.framework && `${state.framework.name} ${state.framework.version ?? '(unknown version)'}`,
    state.client && `${state.client.name} ${state.client.version ?? '(unknown version)'}`,
    info.process.runtime,
    `Cacheglass probe ${info.probe.version}${info.probe.late ? ', which began to record after the start' : ''}`,
  ];
  const blocks = [
    `## Operator ${code(info.name)}`,
    `State as of ${new Date(state.now).toISOString()}.`,
    '### Versions',
    versions.flatMap((line) => (line ? `- ${code(line)}` : [])).join('\n'),
    '### Findings',
    ...(findings.length
      ? findings.map(
          ({ severity, rule, message }) => `**${severity}** ${code(rule)}\n\n${fenced('text', message)}`,
        )
      : [notChecked ? 'None in what was checked.' : 'None.']),
    ...(notChecked
      ? [`Checks that could not be made: ${notChecked}. \`cacheglass diagnose\` names them.`]
      : []),
    ...state.controllers.flatMap((controller) => controllerBlocks(controller, state)),
  ];
  return `${blocks.join('\n\n')}\n`;
}

function controllerBlocks(
  { name, type, phases, inputs, workflows = [] }: Controller,
  { sources }: State,
): string[] {
  const rows = inputs.flatMap((input) => {
    const source = sources.find(({ id }) => id === input.source);
    return source
      ? [sourceCells(source, input).map((cell) => (cell ? code(cell).replaceAll('|', '\\|') : ''))]
      : [];
  });
  const heading = ['Source', 'Kind', 'Namespaces', 'Selectors', 'Mapper', 'Objects'];
  const primaries = Object.entries(phases).flatMap(([phase, count]) =>
    count ? `${count} ${code(phase)}` : [],
  );
  return [
    `### Controller ${code(name)}`,
    `Primaries${type ? ` (${code(type.kind)})` : ''}: ${primaries.join(', ') || 'none'}.`,
    [heading, heading.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n'),
    ...workflows
      .filter(({ nodes }) => nodes.length)
      .map((workflow) => fenced('mermaid', toMermaid(bareGraph(workflow, 'reconcile')))),
  ];
}

function sourceCells(source: Source, { role, mapper, reverseMapper }: Input): (string | undefined)[] {
  const mapping = [
    role === 'primary' ? 'primary' : mapper?.kind,
    mapper?.ownerKind ?? mapper?.nameKey ?? (mapper?.kind === 'custom' && mapper.code?.className),
    mapper?.clusterScoped && 'cluster-scoped',
    reverseMapper && 'with a primary-to-secondary mapper',
  ];
  return [
    source.name,
    source.type.kind,
    source.namespaces?.join(', ') ?? 'all',
    [source.labelSelector, source.fieldSelector].filter(Boolean).join('; '),
    mapping.filter(Boolean).join(', '),
    source.size?.toString(),
  ];
}

/** Outside text goes in code, where an issue tracker makes no links, mentions or HTML of it. */
function code(text: string): string {
  const [line, ticks] = [text.replace(/\s+/g, ' '), fenceFor(text, 1)];
  return ticks.length > 1 || !line ? `${ticks} ${line} ${ticks}` : `\`${line}\``;
}

function fenced(language: string, text: string): string {
  const fence = fenceFor(text, 3);
  return `${fence}${language}\n${text}\n${fence}`;
}

function fenceFor(text: string, least: number): string {
  return '`'.repeat(Math.max(least, ...Array.from(text.matchAll(/`+/g), ([run]) => run.length + 1)));
}
