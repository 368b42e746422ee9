import type { Machine } from '../evaluator/machine';
import { FALSE, isStruct, type Value } from '../evaluator/values';
import type { Syntax } from '../project/syntax';

const periodic = /interval|period|sync|poll|refresh|frequency|schedule|expir|renew|\bttl|\bnext/i;

/** A function as short as this only spells a result for its caller. */
const HELPER_LINES = 12;

/**
 * Undefined unless the literal is a result that asks for another run. One that a branch returns early `waits` for
 * something, and ends with that. Any other `polls`.
 */
export function requeueOf(m: Machine, value: Value, literal: Syntax): 'waits' | 'polls' | undefined {
  if (!isStruct(value, 'reconcile.Result')) return undefined;
  const [now, after] = ['Requeue', 'RequeueAfter'].map((name) => value.fields.get(name)?.value);
  if (!after || /RequeueAfter:\s*0\b/.test(literal.text)) return now && now !== FALSE ? 'waits' : undefined;
  if (periodic.test(literal.text)) return 'polls';
  const deciding = m.frames.findLast(
    ({ node, branches }) => branches > 0 || node.text.split('\n').length > HELPER_LINES,
  );
  return deciding?.branches ? 'waits' : 'polls';
}

/** Where a function sets the delay of a result that it has. */
export function delaysIn(declaration: Syntax): Syntax[] {
  return [...declaration.holding(/\.RequeueAfter = /)].filter(({ type }) => type === 'assignment_statement');
}
