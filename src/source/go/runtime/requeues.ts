import type { Location } from '../../../model/location';
import { memoized } from '../../../model/memoized';
import type { SourceWiring } from '../../../model/wiring';
import type { LibraryCall, Machine } from '../evaluator/machine';
import { FALSE, isStruct, type Value } from '../evaluator/values';
import { perNode, type Syntax } from '../project/syntax';
import type { Delay } from './delays';

export interface Requeue {
  location: Location;
  purpose: 'waits' | 'polls' | 'schedules';
  /** Absent for a timer of the operator's own. */
  delay?: Delay;
}

const periodic = /interval|period|sync|poll|refresh|frequency|schedule|expir|renew|\bttl|\bnext/i;

/** Nobody waits for something in steps of five minutes or more. */
const long = /time\.Hour|\b([5-9]|\d\d+) ?\* ?time\.Minute|time\.Minute ?\* ?([5-9]|\d\d+)/;
const setback =
  /\b\w*[eE]rr != nil|\berrors\.(Is|As)\(|(?<![!\w.])[\w.]*IsNotFound\(|![\w.]*(ready|synced|available|done|complete|healthy)|\.ReadyReplicas (<|!=)|\.RequeueAfter > 0/i;
const namesWait = /retry|backoff|wait|dependenc|error|fail|pending|notready/i;
/** The function starts from a result that asks for a run, and withdraws that when all is well. */
const takesBack = /\.RequeueAfter = 0\b/;
const announcesWait = /"[^"\n]*(wait|not ready|not yet|unable|retry|trying again)[^"\n]*"[^{}]*$/i;

const importsCron = /"[\w.-]+\/[\w./-]*cron[\w./-]*"/;

const returnsEarly =
  /^(?:.*\n){0,5}?.*(?:![\w.]+\.IsZero\(\)|\.Requeue\b|\.RequeueAfter (?:>|!=) 0|\bres\w* != nil).*\{\s*return .*/;
/** A function as short as this only spells a result for its caller. */
const HELPER_LINES = 12;

/**
 * Undefined unless the literal is a result that asks for another run. One that a branch returns early `waits` for
 * something, and ends with that. One for the next run of a cron schedule `schedules`. Any other `polls`.
 */
export function requeueOf(m: Machine, value: Value, literal: Syntax): Requeue['purpose'] | undefined {
  if (!isStruct(value, 'reconcile.Result')) return carriesInterval(value, literal) ? 'polls' : undefined;
  const [now, after] = ['Requeue', 'RequeueAfter'].map((name) => value.fields.get(name)?.value);
  if (!after || /RequeueAfter:\s*0\b/.test(literal.text)) return now && now !== FALSE ? 'waits' : undefined;
  if (isSetback(literal)) return 'waits';
  if (followsSchedule(m, literal)) return 'schedules';
  if (
    m.frames.length > 0 &&
    takesBack.test(m.frame.node.text) &&
    literal.parent?.parent?.type === 'short_var_declaration'
  )
    return 'waits';
  const isNamedWait = namesWait.test(literal.text);
  if ((periodic.test(literal.text) && !isNamedWait) || long.test(literal.text)) return 'polls';
  if (breaksOffSteps(m)) return 'waits';
  const deciding = m.frames.findLast(
    ({ node, branches }) => branches > 0 || node.text.split('\n').length > HELPER_LINES,
  );
  if (deciding?.branches) return 'waits';
  return m.frames.length > 1 && endsStep(literal, deciding !== m.frames.at(-1)) ? 'waits' : 'polls';
}

/** A struct of the operator's own that takes the interval to whatever builds the result. */
function carriesInterval(value: Value, literal: Syntax): boolean {
  if (value.kind !== 'struct' || !value.fields.has('RequeueAfter')) return false;
  return periodic.test(literal.text) && !namesWait.test(literal.text) && !isSetback(literal);
}

/** It stands directly under a test for an error, or for something that is not ready. */
function isSetback(node: Syntax): boolean {
  const block = node.enclosing('block');
  const condition =
    block?.parent?.field('consequence') === block ? block?.parent?.field('condition') : undefined;
  return condition !== undefined && setback.test(condition.text) && !condition.text.includes('||');
}

/** A caller returns the result at once if it asks for a run, and else goes on with its work. A poll would starve that. */
function breaksOffSteps({ frames }: Machine): boolean {
  return frames.slice(1).some(({ node }, at) => {
    const name = node.field('name')?.text;
    return name !== undefined && goesOnAfter(frames[at]!.node)(name);
  });
}

const goesOnAfter = perNode(({ text }) =>
  memoized((callee: string): boolean => {
    const call = text.lastIndexOf(`${callee}(`);
    const test = call < 0 ? null : returnsEarly.exec(text.slice(call));
    if (!test) return false;
    return /\(ctx, /.test(text.slice(call + test[0].length).replace(/.*(Status|Update|Patch|[lL]og).*/g, ''));
  }),
);

/** A step of a reconcile that says it waits, breaks off the others, or asks for a run within seconds unless all was well. */
function endsStep(literal: Syntax, isHelper: boolean): boolean {
  const step = literal.enclosing('function_declaration', 'method_declaration');
  if (!step || /^(do|inner)?reconcile(Normal|Inner|Loop)?$/i.test(step.field('name')?.text ?? ''))
    return false;
  const before = step.text.slice(0, literal.start - step.start);
  if ((!isHelper && literal.parent?.operator === '&') || announcesWait.test(before)) return true;
  const isSoon = /RequeueAfter: +((\d|10) ?\* ?time\.Second|time\.Second( ?\* ?(\d|10))?)\s*[,}]/.test(
    literal.text,
  );
  const isAtOnce = !isHelper && /RequeueAfter: +(1 ?\* ?)?time\.Second\s*[,}]/.test(literal.text);
  return isAtOnce || (isSoon && /return (\w+\.Result\{\}(, nil)?|nil, nil)\r?\n/.test(before));
}

/** Whether the call starts a timer of the operator's own, in a goroutine that outlives the reconcile. */
export function startsTimer({ name, args }: LibraryCall, inGoroutine: boolean): boolean {
  const runsOwnCode = /^wait\.(Jitter)?Until\w*$/.test(name) && args.some(({ kind }) => kind === 'closure');
  return inGoroutine && (runsOwnCode || /^time\.(NewTicker|NewTimer|Tick)$/.test(name));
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
export const delaysIn = perNode((declaration) =>
  [...declaration.holding(/\.RequeueAfter = /)].filter(
    (node) => node.type === 'assignment_statement' && !takesBack.test(node.text) && !isSetback(node),
  ),
);

/** Whether the result asks for the next run of a cron schedule. */
function followsSchedule({ project }: Machine, literal: Syntax): boolean {
  return (
    /RequeueAfter:.*([nN]ext|[sS]ched)/.test(literal.text) && project.holds(literal.file.path, importsCron)
  );
}
