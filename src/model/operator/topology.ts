// How the controllers, sources and nodes of a running operator refer to each other.
import type { Owner } from '../../protocol/common';
import type { Write } from '../../protocol/history';
import type { Controller, IndexInfo, Source, State, WorkflowNode } from '../../protocol/state';
import type { Subject } from '../finding';
import { parseKey } from '../keys';

export function kindOf(controller: Controller): string {
  return controller.type?.kind ?? 'primary';
}

export function nodesOf(controller: Controller): WorkflowNode[] {
  return (controller.workflows ?? []).flatMap((workflow) => workflow.nodes);
}

export function primarySourceOf(state: State, controller: Controller): Source | undefined {
  const id = controller.inputs.find(({ role }) => role === 'primary')?.source;
  return state.sources.find((source) => source.id === id);
}

/** The primary-to-secondary index, if lookups go through it. */
export function primaryIndexOf(source: Source): IndexInfo | undefined {
  return source.indexes.find((index) => index.kind === 'primary' && index.status === 'used');
}

/** False for a cache that a reconcile reads past the probe. */
export function showsLookups({ unavailable }: Source): boolean {
  return !unavailable?.some(({ what }) => what === 'lookups');
}

export function holdsKindOf({ type }: Source, { group, plural }: Pick<Write, 'group' | 'plural'>): boolean {
  return type.group === group && type.plural === plural;
}

/** The sources through which the controller may hear of a write of its own. */
export function sourcesOfWrite(state: State, controller: Controller, write: Write): Source[] {
  return state.sources.filter(
    (source) => holdsKindOf(source, write) && controller.inputs.some((input) => input.source === source.id),
  );
}

export function isOwnedBy(owners: Owner[] | undefined, controller: Controller, primary: string): boolean {
  const { name } = parseKey(primary);
  return owners?.some((owner) => owner.kind === controller.type?.kind && owner.name === name) ?? false;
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

/** Where the source does not show the mapper, the function that runs is still the place to go. */
export function subjectOfMapper(controller: Controller, source: Source, nodeName?: string): Subject {
  const subject = subjectOf(controller, source, nodeName);
  const custom = controller.inputs.filter(
    (input) => input.source === source.id && input.mapper?.kind === 'custom',
  );
  const code = custom.length === 1 && !subject.node ? custom[0]?.mapper?.code : undefined;
  return { ...subject, part: 'mapper', code: code ?? subject.code };
}

/** The subject of a fault in a source, under the first controller that listens to it. */
export function subjectOfSource(state: State, source: Source): Subject {
  const listens = (controller: Controller) => controller.inputs.some((input) => input.source === source.id);
  return subjectOf(state.controllers.find(listens), source);
}
