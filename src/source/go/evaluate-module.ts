import { callValue, invoke } from './evaluator/calls';
import { Machine } from './evaluator/machine';
import type { GoModule, Project } from './project/project';
import type { Syntax } from './project/syntax';
import { Runtime } from './runtime/runtime';

/** Code that says something about wiring even when no path from `main` is seen to reach it. */
const wiringCalls =
  /\b(IndexField|ControllerManagedBy(\[.*\])?|NewControllerManagedBy|NewManager|manager\.New|controller\.New|labels\.Parse|ParseToLabelSelector|ParseSelector(OrDie)?|NewRequirement|LabelSelectorAsSelector|SelectorFromSet|Set(Controller|Owner)Reference|DeleteAllOf)\(|\b(Matching(Fields|Labels)\w*|HasLabels)[{(]|\b(Label|Field)Selector:\s*["`]/;
const managerCalls = /\b(NewManager|manager\.New)\(/;

/**
 * Runs a module in the order in which it runs for real: `main`, then what the manager starts. Wiring code that this
 * does not reach then runs on its own, with unknown arguments.
 */
export function evaluateModule(project: Project, module: GoModule): Runtime {
  const m = new Machine(project);
  const runtime = (m.library = new Runtime(m));
  const functionsIn = (pattern: RegExp): Syntax[] =>
    module.files
      .filter((file) => pattern.test(project.text(file)))
      .flatMap((file) => project.parse(file).root.children)
      .filter((node) => /^(function|method)_declaration$/.test(node.type) && pattern.test(node.text));
  const run = (node: Syntax) => {
    if (m.runs.has(node)) return;
    const type = m.types.resolve(node.field('receiver')?.children[0]?.field('type'));
    const [instance, ...others] = m.instances.get(type?.id ?? '')?.values() ?? [];
    invoke(m, { kind: 'closure', node, receiver: others.length === 0 ? instance : undefined }, []);
  };
  const runStarted = () => {
    m.turn = {};
    for (let next; (next = runtime.pending.shift());) next();
  };

  const starters = functionsIn(managerCalls);
  for (const node of [...(starters.length > 0 ? functionsIn(/^func main\(/m) : []), ...starters]) run(node);
  const rest = functionsIn(wiringCalls);
  // A helper says more when its caller gives it arguments, so those that nobody here calls go first.
  const called = new Set(rest.flatMap((node) => node.field('body')?.text.match(/\w+(?=\()/g) ?? []));
  const isCalled = (node: Syntax) => Number(called.has(node.field('name')?.text ?? ''));
  for (const node of rest.toSorted((a, b) => isCalled(a) - isCalled(b))) {
    runStarted();
    run(node);
  }
  runStarted();
  for (const [node, closure] of m.closures)
    if (!m.runs.has(node) && wiringCalls.test(node.text)) callValue(m, closure, [], node);
  runStarted();
  return runtime;
}
