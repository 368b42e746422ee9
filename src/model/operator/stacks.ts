// Where a run that has not ended is now.
import type { CodeRef } from '../../protocol/common';
import type { RunStacks, Stack } from '../../protocol/primaries';
import type { Controller } from '../../protocol/state';
import { simpleName } from '../wording';
import { describeFrame, ownFrame } from './frames';
import { nodesOf } from './topology';

export interface Whereabouts {
  /** The nearest line of the user's code. */
  code?: CodeRef;
  node?: string;
  /** As in `is in Billing.charge (Billing.java:9)`. Absent without a stack. */
  words?: string;
  /** It waits for a lock. */
  blocked: boolean;
}

export function whereaboutsOf(controller: Controller, run: RunStacks | undefined): Whereabouts {
  const frameOf = (frames?: CodeRef[]) => ownFrame(frames, controller.code);
  // The reconcile's own thread only waits while a node runs.
  const rank = ({ node, frames }: Stack) => 2 * Number(!!node) + Number(!!frameOf(frames));
  const [stack] = run?.stacks.toSorted((a, b) => rank(b) - rank(a)) ?? [];
  if (!stack) return { code: controller.code, blocked: false };
  const { node, frames, state, heldBy } = stack;
  const own = frameOf(frames);
  const frame = own ?? frames[0];
  const holder = frameOf(heldBy);
  const blocked = state === 'blocked';
  const words = [
    frame && `${blocked ? 'waits for a lock in' : 'is in'} ${describeFrame(frame)}`,
    run?.unpaired && 'unless that is the stack of another run from before the attach',
    node && `for the node ${simpleName(node)}`,
    holder && `while a thread in ${describeFrame(holder)} holds the lock`,
  ];
  const declared = nodesOf(controller).find(({ name }) => name === node)?.code;
  return {
    code: own ?? declared ?? controller.code,
    node,
    words: frame && words.filter(Boolean).join(', '),
    blocked,
  };
}

export function isAtBreakpoint(run: RunStacks | undefined): boolean {
  return run?.stacks.some(({ state }) => state === 'suspended') ?? false;
}
