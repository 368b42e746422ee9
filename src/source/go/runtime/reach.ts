// The evaluator runs both sides of a test that it cannot decide. In code that serves many objects, that brings an
// object to calls which it never reaches.
import { isErrorCheck } from '../evaluator/conditions';
import type { Machine } from '../evaluator/machine';
import { present, type Struct, type Value } from '../evaluator/values';
import { perNode, type Syntax } from '../project/syntax';
import { simpleName } from '../project/types';
import { isChoice } from './settings';

/** Tests of how a request went, or of the stage of a reconcile. Every object passes them at some time. */
const passedByAll =
  /^!?\(*([\w.]*(IsNotFound|IsAlreadyExists|IgnoreNotFound|ContainsFinalizer|AddFinalizer)\(|[\w.()]*DeletionTimestamp\b|\w*[eE]rr\w* [!=]= nil$)/;

const maySelect = perNode(
  (test) =>
    !isErrorCheck(test) &&
    isChoice(test) &&
    !test.text.split(/\s*(?:&&|\|\|)\s*/).every((part) => passedByAll.test(part)),
);

const holds = (outer: Syntax, inner: Syntax): boolean =>
  inner.file === outer.file && inner.start >= outer.start && inner.end <= outer.end;

/** Whether nothing undecided can keep this very object from the running call, which has it as `argument`. */
export function surelyReaches(m: Machine, value: Value | undefined, argument: Syntax | undefined): boolean {
  const object = value && present(value);
  if (object?.kind !== 'struct') return false;
  if (isWrittenFor(object, argument)) return true;
  const tests = [...m.guards, ...m.dispatches, ...m.frames.flatMap(({ leftAt }) => leftAt)].filter(maySelect);
  const functions = m.frames.map(({ node }) => node);
  const at = functions.findLastIndex((each) => madeAt(object, each) !== undefined);
  if (at < 0) return tests.length === 0;
  // What is tested before the code asks for this object by name decides only whether there is one.
  const [maker, ...callees] = functions.slice(at);
  const made = madeAt(object, maker!)!;
  return !tests.some(
    (test) => callees.some((each) => holds(each, test)) || (holds(maker!, test) && test.start > made),
  );
}

/** The argument is a variable of the object's own type, so the call serves no other. */
export function isWrittenFor(value: Value | undefined, argument: Syntax | undefined): boolean {
  const object = value && present(value);
  if (object?.kind !== 'struct' || !object.type || !argument) return false;
  return declaredTypeOf(argument) === simpleName(object.type);
}

/** Without its package. */
const declaredTypeOf = perNode((argument): string | undefined => {
  const name = /^&?(\w+)$/.exec(argument.text)?.[1];
  const within = argument.enclosing('function_declaration', 'method_declaration');
  if (!name || !within) return undefined;
  const before = within.file.text.slice(within.start, argument.start);
  const declarations = new RegExp(`\\b${name}(?:(?:, \\w+)* := (?:&|new\\()?| \\*?(?=\\w))([\\w.]+)`, 'g');
  return [...before.matchAll(declarations)].at(-1)?.[1]?.split('.').at(-1);
});

/** Where a function has the object's literal, or calls the function that has it and is declared to give its type. */
function madeAt({ node, type }: Struct, within: Syntax): number | undefined {
  if (!node || !type) return undefined;
  if (holds(within, node)) return node.start;
  const builder = node.enclosing('function_declaration', 'method_declaration');
  if (!builder?.field('result')?.text.includes(simpleName(type))) return undefined;
  const at = within.text.search(new RegExp(`\\b${builder.field('name')?.text}\\(`));
  return at < 0 ? undefined : within.start + at;
}
