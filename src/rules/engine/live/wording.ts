import type { Subject } from '../../../model/finding';
import type { CodeRef } from '../../../protocol/common';
import type { Controller, Source, State, WorkflowNode } from '../../../protocol/state';

const NAMED_IN_MESSAGE = 3;
const LONGEST_QUOTE = 300;

/** As in `a, b, c and 4 more`. `total` counts those that are not listed too. */
export function listOf(items: Iterable<string>, total = 0): string {
  const names = [...new Set(items)].sort();
  const rest = Math.max(total, names.length) - Math.min(names.length, NAMED_IN_MESSAGE);
  const shown = [...names.slice(0, NAMED_IN_MESSAGE), ...(rest > 0 ? [`${rest} more`] : [])];
  return shown.length < 2 ? shown.join('') : `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}`;
}

/** Someone else's message, on one line and without its full stop. */
export function quote(text: string): string {
  const line = text.replace(/\s+/g, ' ').trim().replace(/\.$/, '');
  const shown = line.length > LONGEST_QUOTE ? `${line.slice(0, LONGEST_QUOTE)}…` : line;
  // The API server puts names in straight quotes.
  return shown.includes('"') ? `“${shown}”` : `"${shown}"`;
}

export function simpleName(className: string): string {
  return className.replace(/^.*[.$/]/, '');
}

export function kindOf(controller: Controller): string {
  return controller.type?.kind ?? 'primary';
}

export function isJosdk(state: State): boolean {
  return state.framework?.name === 'josdk';
}

export function isGo({ client, framework }: State): boolean {
  return client?.name === 'client-go' || framework?.name === 'controller-runtime';
}

export function nodesOf(controller: Controller): WorkflowNode[] {
  return (controller.workflows ?? []).flatMap((workflow) => workflow.nodes);
}

export function subjectOf(controller: Controller | undefined, source?: Source, nodeName?: string): Subject {
  const nodes = controller ? nodesOf(controller) : [];
  const node =
    nodes.find((each) => each.name === nodeName) ?? nodes.find((each) => source && each.source === source.id);
  return {
    controller: controller?.name,
    controllerCode: controller?.code,
    sourceId: source?.id,
    sourceName: source?.name,
    kind: source?.type.kind ?? node?.type?.kind,
    node: node?.name,
    code: node?.code ?? source?.code,
  };
}

/** The subject of a fault in a source, under the first controller that listens to it. */
export function subjectOfSource(state: State, source: Source): Subject {
  const listens = (controller: Controller) => controller.inputs.some((input) => input.source === source.id);
  return subjectOf(state.controllers.find(listens), source);
}

const libraries =
  /^(java|jdk|sun|io\.javaoperatorsdk\.operator\.(?!sample)|io\.fabric8|com\.fasterxml|(sigs\.)?k8s\.io)\b/;

/** The innermost frame in the operator's own code. */
export function ownFrame(frames: CodeRef[] | undefined): CodeRef | undefined {
  return frames?.find((frame) => !libraries.test(frame.className ?? frame.function ?? ''));
}
