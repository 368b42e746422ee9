import type { SourceWiring } from '../../../model/wiring';
import type { LibraryCall, Machine } from '../evaluator/machine';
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

/** Whether the call starts a timer of the operator's own, in a goroutine that outlives the reconcile. */
export function startsTimer({ name }: LibraryCall, inGoroutine: boolean): boolean {
  return inGoroutine && /^(time\.(NewTicker|NewTimer|Tick)|wait\.(Jitter)?Until\w*)$/.test(name);
}

/** The return with which Reconcile ends the branch that adds a finalizer, unless it asks to run again soon. */
export function returnAfter(addFinalizer: Syntax, reconcile: Syntax): SourceWiring['awaitsFinalizer'] {
  if (addFinalizer.enclosing('func_literal', 'function_declaration', 'method_declaration') !== reconcile)
    return undefined;
  const branch = addFinalizer.enclosing('if_statement')?.field('consequence');
  const last = branch?.children[0]?.children.at(-1);
  const ends = /^return \w+\.Result\{[^}]*\},\s*(nil|err|[\w.()]*\.(Update|Patch|IgnoreNotFound)\(.*)$/s.test(
    last?.text ?? '',
  );
  const onError = /\berr != nil/.test(branch?.parent?.field('condition')?.text ?? '');
  const writes = /(?<!Status\(\))\.(Update|Patch)\(/.test(branch?.text ?? '');
  if (!last || !ends || !writes || onError || /\.Spec\b/.test(branch!.text)) return undefined;
  const timed = /RequeueAfter:[^}]*(Minute|Hour|[iI]nterval|[pP]eriod)/.test(last.text);
  return timed || /Result\{\}/.test(last.text) ? { location: last.location, timed } : undefined;
}

/** Where a function sets the delay of a result that it has. */
export function delaysIn(declaration: Syntax): Syntax[] {
  return [...declaration.holding(/\.RequeueAfter = /)].filter(({ type }) => type === 'assignment_statement');
}
