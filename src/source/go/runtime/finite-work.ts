// Work that ends, and that the controller polls until it does.
import { perNode, returnsIn, type Syntax } from '../project/syntax';
import { callsOf } from './call-sites';
import type { Delay } from './delays';

const jobHasEnded =
  /^([\w.]*Is(Job)?(Complete|Finished|Done)\w*\(.*\)|[\w.]+\.Status\.(Succeeded (>|!=) 0|CompletionTime != nil))$/;
const jobIsRunning = /^[\w.]+\.Status\.(Succeeded == 0|Active > 0|CompletionTime == nil)$/;

/** The tests of a Job under which this requeue is asked for: it comes each time that the Job is seen to go on. */
export function jobPolls({ at, stack }: Delay): Syntax[] {
  const [caller, helper] = stack.slice(-2);
  const places = [at, ...(caller && helper && !at.enclosing('if_statement') ? callsOf(caller, helper) : [])];
  return places.flatMap((place) => runningJobTest(place) ?? []);
}

const runningJobTest = perNode((place): Syntax | undefined => {
  const block = place.enclosing('block');
  const test = block?.parent;
  if (test?.type !== 'if_statement') return undefined;
  const condition = test.field('condition')!.text;
  const isElse = test.field('alternative') === block;
  const negated = isElse ? condition : /^!(.*)$/.exec(condition)?.[1];
  if (negated && /^(ok|done|finished|completed?)$/.test(negated))
    return comesFromJobStep(negated, test) ? test : undefined;
  const isRunning = negated ? jobHasEnded.test(negated) : jobIsRunning.test(condition);
  return isRunning && /job/i.test(condition) ? test : undefined;
});

/** The flag is what a function that is named after a Job has last returned. */
function comesFromJobStep(flag: string, test: Syntax): boolean {
  const start = test.enclosing('function_declaration', 'method_declaration')?.start ?? test.start;
  const before = test.file.text.slice(start, test.field('condition')!.start);
  const callee = [...before.matchAll(new RegExp(`\\b${flag}(?:, \\w+)? :?= ([\\w.]*)`, 'g'))].at(-1)?.[1];
  return callee?.endsWith('Job') ?? false;
}

const isTerminal = /^[\w.()]+\.Status\.(\w+) == [\w."]*(Finished|Completed?|Succeeded|Done)"?$/;

type Outcome = 'runs again' | 'gone' | 'finished' | 'may rest';

const isStep = perNode((node) => /\.Result, (\w+ )?error\)$/.test(node.field('result')?.text ?? ''));
const testsStatus = perNode(({ text }) => /\.Status\.\w+ == /.test(text));

function ownReturns(step: Syntax): Syntax[] {
  return returnsIn(step).filter(
    (node) => node.enclosing('func_literal', 'function_declaration', 'method_declaration') === step,
  );
}

/** Every reconcile fails or asks for another, until a status says that the work is over. `ran` are its functions. */
export function pollsUntilFinished(ran: Syntax[]): boolean {
  const steps = ran.filter(isStep);
  if (!steps.some(testsStatus)) return false;
  const names = new Set(steps.map((step) => step.field('name')?.text));
  const outcomes = steps.flatMap((step) => ownReturns(step).map((node) => outcomeOf(node, step, names)));
  return outcomes.includes('finished') && !outcomes.includes('may rest');
}

function outcomeOf(statement: Syntax, step: Syntax, steps: Set<string | undefined>): Outcome {
  const [result, error] = statement.children[0]?.children ?? [];
  if (!error)
    return steps.has(result?.field('function')?.text.split('.').at(-1) ?? '') ? 'runs again' : 'may rest';
  if (/\bRequeue: true|\bRequeueAfter: (?!0\b)/.test(result!.text)) return 'runs again';
  const block = statement.enclosing('block')!;
  const test = block.parent?.field('consequence') === block ? block.parent.field('condition')!.text : '';
  if (/^(fmt\.Errorf|errors\.New)\(/.test(error.text) || test === `${error.text} != nil`) return 'runs again';
  const before = step.text.slice(0, statement.start - step.start);
  // The first read is that of the primary.
  const isAboutPrimary = step.field('name')?.text === 'Reconcile' && before.split('.Get(').length === 2;
  if (isAboutPrimary && /NotFound\(/.test(test + error.text)) return 'gone';
  const fields = test.split(/\s*\|\|\s*/).map((part) => isTerminal.exec(part)?.[1]);
  // A state that this run has just worked out may be left again.
  return fields.every((field) => field && !before.includes(`.${field} = `)) ? 'finished' : 'may rest';
}
