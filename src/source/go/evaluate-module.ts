import { callValue, invoke } from './evaluator/calls';
import { evaluate } from './evaluator/expressions';
import { Machine } from './evaluator/machine';
import { Scope } from './evaluator/values';
import type { GoModule, Project } from './project/project';
import type { Syntax } from './project/syntax';
import { Runtime } from './runtime/runtime';

/** Code that says something about wiring even when no path from `main` is seen to reach it. */
const wiringCalls =
  /\b(IndexField|ControllerManagedBy(\[.*\])?|NewControllerManagedBy|NewManager|manager\.New|controller\.New|labels\.Parse|ParseToLabelSelector|ParseSelector(OrDie)?|NewRequirement|LabelSelectorAsSelector|SelectorFromSet|Set(Controller|Owner)Reference|DeleteAllOf|New(Filtered)?SharedInformerFactory\w*)\(|\b(Matching(Fields|Labels)\w*|HasLabels|ResourceEventHandlerFuncs)[{(]|\b(Label|Field)Selector:\s*["`]/;
const managerCalls = /\b(NewManager|manager\.New)\(/;
const mainFunction = /^[ \t]*func\s+main\s*\(/m;
const testImport = /^([ \t]*import)?\s+(\S+ )?"(testing|.*\/pkg\/envtest|github\.com\/onsi\/\w+(\/v\d)?)"/m;

/**
 * Runs a module in the order in which it runs for real: `main` and its commands, then what the manager starts. Wiring
 * code that this does not reach then runs on its own, with unknown arguments.
 */
export function evaluateModule(project: Project, module: GoModule): Runtime {
  const m = new Machine(project);
  const runtime = (m.library = new Runtime(m));
  const declarationsWith = (pattern: RegExp, type: RegExp): Syntax[] =>
    operatorFiles(project, module, pattern)
      .flatMap((file) => project.parse(file).root.children)
      .filter((node) => type.test(node.type) && pattern.test(node.text));
  const functionsWith = (pattern: RegExp) => declarationsWith(pattern, /^(function|method)_declaration$/);
  const run = (node: Syntax) => {
    if (m.runs.has(node)) return;
    const type = m.types.resolve(node.field('receiver')?.children[0]?.field('type'));
    const [instance, ...others] = m.instances.get(type?.id ?? '')?.values() ?? [];
    invoke(m, { kind: 'closure', node, receiver: others.length === 0 ? instance : undefined }, []);
  };
  const runClosures = (pattern: RegExp) => {
    for (const [node, closure] of m.closures)
      if (!m.runs.has(node) && pattern.test(node.text)) callValue(m, closure, [], node);
  };
  const runStarted = () => {
    m.turn = {};
    for (let next; (next = runtime.pending.shift());) next();
  };
  const alone = (evaluation: () => void) => {
    runtime.uses.unreached = true;
    evaluation();
    runtime.uses.unreached = false;
  };

  if (operatorFiles(project, module, managerCalls).length > 0) {
    for (const node of functionsWith(mainFunction)) run(node);
    // A command that is a variable of its package holds its function in a literal.
    for (const variables of declarationsWith(managerCalls, /^var_declaration$/))
      for (const node of variables.holding(managerCalls))
        if (node.type === 'func_literal' && !node.enclosing('func_literal')) evaluate(m, node, new Scope());
    for (let next; (next = runtime.entryPoints.commands.shift());) next();
    for (const node of functionsWith(managerCalls)) run(node);
    runClosures(managerCalls);
  }
  const rest = functionsWith(wiringCalls);
  // A helper says more when its caller gives it arguments, so those that nobody here calls go first.
  const called = new Set(rest.flatMap((node) => node.field('body')?.text.match(/\w+(?=\()/g) ?? []));
  const isCalled = (node: Syntax) => Number(called.has(node.field('name')?.text ?? ''));
  for (const node of rest.toSorted((a, b) => isCalled(a) - isCalled(b))) {
    runStarted();
    alone(() => run(node));
  }
  runStarted();
  alone(() => runClosures(wiringCalls));
  runStarted();
  return runtime;
}

/** The files that hold a match, without the helpers of tests, which set up managers of their own. */
export function operatorFiles(project: Project, module: GoModule, pattern: RegExp): string[] {
  return module.files.filter((file) => project.holds(file, pattern) && !project.holds(file, testImport));
}
