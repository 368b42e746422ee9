// Who made a change to an object?
import type { CodeRef } from '../../../protocol/common';
import type { EventEntry, ReconcileEntry, Write } from '../../../protocol/history';
import type { State } from '../../../protocol/state';
import { simpleName } from '../../wording';
import { describeFrame, ownFrame } from '../frames';
import { kindOf } from '../topology';
import { changesOf, isInStatus } from './fields';

/** A version that a run of this operator wrote. */
export interface Authorship
  extends
    Pick<Write, 'resourceVersion' | 'manager' | 'subresource' | 'node' | 'caller'>,
    Pick<ReconcileEntry, 'controller' | 'primary' | 'seq'> {}

/** A run of this operator, or else someone who is known at most as a field manager. */
export type Writer = Authorship | { controller?: undefined; manager?: string };

export function authorshipOf(write: Write, { controller, primary, seq }: ReconcileEntry): Authorship {
  const { resourceVersion, manager, subresource, node, caller } = write;
  return { resourceVersion, manager, subresource, node, caller, controller, primary, seq };
}

/**
 * False when the update is known to be someone else's. A write that changes nothing returns the version that it
 * found, so an equal version alone does not make an update the operator's own.
 */
export function mayHaveMade(write: Pick<Write, 'manager' | 'subresource'>, event: EventEntry): boolean {
  if (write.manager && event.manager && write.manager !== event.manager) return false;
  return write.subresource !== 'status' || changesOf(event).every(({ path }) => isInStatus(path));
}

export function writerOf(event: EventEntry, authorships: readonly Authorship[]): Writer {
  const isAuthor = (each: Authorship) =>
    each.resourceVersion === event.resourceVersion && mayHaveMade(each, event);
  return authorships.find(isAuthor) ?? { manager: event.manager };
}

/** Whether it is the same primary's reconciler, or the same node of its workflow. */
export function isSelf(writer: Writer, run: ReconcileEntry, { node }: Write): boolean {
  return writer.controller === run.controller && writer.primary === run.primary && writer.node === node;
}

/** As in `the field manager argocd`. It is told from the side of a run that wrote the same object. */
export function describeWriter(state: State, writer: Writer, run: ReconcileEntry, write: Write): string {
  if (writer.controller === undefined) {
    if (!writer.manager) return 'another writer';
    return writer.manager === write.manager
      ? `another replica or thread with this operator's field manager (${writer.manager})`
      : `the field manager ${writer.manager}`;
  }
  const controller = state.controllers.find(({ name }) => name === writer.controller);
  const place = placeOf(ownFrame(writer.caller && [writer.caller], controller?.code), writer.node);
  if (writer.controller !== run.controller) return `the controller ${writer.controller}${place}`;
  if (writer.primary !== run.primary)
    return `the reconcile of ${controller ? kindOf(controller) : 'primary'} ${writer.primary}${place}`;
  return `${writer.seq === run.seq || writer.node !== write.node ? 'the same' : 'an earlier'} reconcile${place}`;
}

function placeOf(code: CodeRef | undefined, node: string | undefined): string {
  if (node) return ` in the node ${simpleName(node)}`;
  return code ? ` in ${describeFrame(code)}` : '';
}
