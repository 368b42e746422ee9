import { conditionNames } from '../../model/operator/conditions';
import type { ConditionKind } from '../../protocol/state';
import type { Graph, GraphNode } from '../../webview/graph';
import { nodeStates } from '../../webview/states';

/** A flowchart in which thick arrows are the blocking path, with the verdict as a flag beside it. */
export function toMermaid({ nodes, edges, kind, verdict }: Graph): string {
  const ids = new Map(nodes.map(({ id }, index) => [id, `n${index}`]));
  return [
    'flowchart TD',
    ...nodes.map((node) => `  ${ids.get(node.id)}["${linesOf(node).map(escape).join('<br>')}"]`),
    ...edges.map(({ from, to, blocking }) => {
      const [first, second] = kind === 'cleanup' ? [to, from] : [from, to];
      return `  ${ids.get(first)} ${blocking ? '==>' : '-->'} ${ids.get(second)}`;
    }),
    ...(verdict ? [`  verdict>"${escape(verdict.text)}"]`] : []),
  ].join('\n');
}

function linesOf({
  label,
  kind,
  status,
  trouble,
  error,
  counts = [],
  conditions,
  undeclared,
}: GraphNode): string[] {
  return [
    label || ' ',
    undeclared ? 'not declared' : kind,
    status,
    trouble !== 'failing' && trouble,
    error?.summary,
    counts.map(({ state, count }) => `${count} ${nodeStates[state].words}`).join(', '),
    ...conditions.map(
      ({ label, met, detail }) =>
        `${conditionNames[label as ConditionKind]}${met === undefined ? '' : met ? ' met' : ' not met'}${detail ? `, ${detail}` : ''}`,
    ),
  ].filter((line): line is string => Boolean(line));
}

/** Mermaid reads HTML, Markdown and its own directives in a label, so all punctuation but the plainest is coded. */
function escape(text: string): string {
  return text.replace(/[^\p{L}\p{N} .,/-]/gu, (character) => `#${character.codePointAt(0)};`);
}
