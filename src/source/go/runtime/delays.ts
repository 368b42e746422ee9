// How far off a timed run is, by default. Numbers are not evaluated, so a delay is traced back by its names.
import { memoized } from '../../../model/memoized';
import type { GoModule, Project } from '../project/project';
import { watching } from '../project/reading';
import { functionName, perNode, returnsIn, type Syntax } from '../project/syntax';
import { callsOf } from './call-sites';

/** A result that asks for a later run, or an assignment of its delay. */
export interface Delay {
  at: Syntax;
  /** The running functions, outermost first. */
  stack: Syntax[];
}

const MAX_STEPS = 10;

const unitMinutes = { Millisecond: 1 / 60_000, Second: 1 / 60, Minute: 1, Hour: 60 };
const duration = /((?:[\w.()]+ ?\* ?)*)time\.(Millisecond|Second|Minute|Hour)\b((?: ?\* ?[\w.()]+)*)/g;
const fieldDefault = /(?:\b(?:env-?)?default:"|\+kubebuilder:default:?="?)((?:\d+[hms])+)\b/i;
/** The time up to a deadline is not told by the durations that go into that. */
const deadline = /\b(Add|Sub|Until|Since)$/;

export class Delays {
  private readonly ofField = new Map<string, number>();

  constructor(
    private readonly project: Project,
    private readonly module: GoModule,
  ) {}

  /** In minutes, and infinite if the source does not show it. */
  ofRequeue({ at, stack }: Delay): number {
    return watching(undefined, () => {
      const [value] = at.field('right')?.children ?? valuesOf(at, 'RequeueAfter');
      return Math.min(minutesIn(value?.text ?? ''), this.trace(value, stack, 0));
    });
  }

  /** The `SyncPeriod` in the file that makes this manager. */
  ofResync(manager: Syntax): number {
    return watching(undefined, () => this.shortest(valuesOf(manager.file.root, 'SyncPeriod'), [], 0));
  }

  private shortest(nodes: Syntax[], stack: Syntax[], steps: number): number {
    return Math.min(...nodes.map((node) => this.trace(node, stack, steps + 1)));
  }

  private trace(node: Syntax | undefined, stack: Syntax[], steps: number): number {
    if (!node || steps > MAX_STEPS) return Infinity;
    switch (node.type) {
      case 'parenthesized_expression':
      case 'unary_expression':
        return this.trace(node.children[0], stack, steps);
      case 'binary_expression':
        return node.operator === '*' ? minutesIn(node.text) : Infinity;
      case 'identifier':
        return this.ofVariable(node, stack, steps);
      case 'selector_expression':
        return this.ofSelector(node, stack, steps);
      case 'call_expression':
        return this.ofCall(node, stack, steps);
      case 'composite_literal':
        return this.shortest(valuesOf(node, 'Duration'), stack, steps);
      default:
        return Infinity;
    }
  }

  private ofVariable(name: Syntax, stack: Syntax[], steps: number): number {
    const within = name.enclosing('function_declaration', 'method_declaration');
    const parameters = within?.field('parameters')?.children.flatMap((each) => each.fields('name')) ?? [];
    const position = parameters.findIndex(({ text }) => text === name.text);
    if (within && position >= 0) {
      const callers = stack.slice(0, Math.max(stack.lastIndexOf(within), 0));
      const caller = callers.at(-1);
      const call = caller && callsOf(caller, within).at(-1);
      return this.trace(call?.field('arguments')?.children[position], callers, steps + 1);
    }
    const declared = this.project.declaration(this.project.packageOf(name.file), name.text);
    const local = within ? valuesOf(within, name.text, 'variable') : [];
    const values =
      local.length > 0 || !declared ? local : valuesOf(declared.file.root, name.text, 'variable');
    return this.shortest(values, stack, steps);
  }

  private ofSelector(node: Syntax, stack: Syntax[], steps: number): number {
    const [operand, name] = [node.children[0]!, lastName(node)];
    if (operand.text === 'time') return minutesIn(node.text);
    if (name === 'Duration') return this.trace(operand, stack, steps);
    const declared = this.declarationOf(node);
    if (declared) return this.shortest(valuesOf(declared.parent!, name, 'variable'), [], steps);
    if (/\.Spec\./.test(node.text))
      return longest(this.filesFilling(name).flatMap((file) => defaultsOf(file, name)));
    const method = node.enclosing('method_declaration');
    const isOwn = method?.field('receiver')?.children[0]?.field('name')?.text === operand.text;
    const holder = isOwn ? functionName(method).split('.')[0]! : undefined;
    const key = `${holder}.${name}`;
    if (!this.ofField.has(key)) {
      // Fields may be filled from each other.
      this.ofField.set(key, Infinity);
      this.ofField.set(key, this.ofFields(name, holder, steps));
    }
    return this.ofField.get(key)!;
  }

  /** Where the struct's type does not tell fields of one name apart, any may be meant, so the longest counts. */
  private ofFields(name: string, holder: string | undefined, steps: number): number {
    const roots = this.filesFilling(name);
    const values = roots.flatMap((root) => valuesOf(root, name));
    const own = values.filter(
      (value) => lastName(value.enclosing('composite_literal')?.field('type')) === holder,
    );
    const traced = (each: Syntax[]) => each.map((value) => this.trace(value, [], steps + 1));
    if (own.length > 0) return longest(traced(own));
    return longest([
      ...traced(values.filter((value) => lastName(value) !== name)),
      ...roots.flatMap((root) => defaultsOf(root, name)).filter(Number.isFinite),
    ]);
  }

  /** The roots of the files that declare or fill a field of this name. */
  private filesFilling(name: string): Syntax[] {
    const fills = `\\b${name}(:| = |\\s+\\*?\\w+\\.Duration)|&[\\w.]+\\.${name},`;
    return this.module.files
      .filter((file) => this.project.holds(file, fills))
      .map((file) => this.project.parse(file).root);
  }

  /** A function chooses among its arguments and what it has itself, or adds some jitter. */
  private ofCall(call: Syntax, stack: Syntax[], steps: number): number {
    const callee = call.field('function')!;
    if (deadline.test(callee.text)) return Infinity;
    const body = this.declarationOf(callee) ?? this.methodOf(callee);
    const results = body ? returnsIn(body).flatMap((node) => node.children[0]?.children[0] ?? []) : [];
    return this.shortest([...(call.field('arguments')?.children ?? []), ...results], stack, steps);
  }

  /** Of a member of one of the workspace's packages. */
  private declarationOf(node: Syntax): Syntax | undefined {
    const { project } = this;
    const own = project.packageOf(node.file);
    if (node.type !== 'selector_expression') return project.declaration(own, node.text);
    const imported = project.importNamed(node.children[0]!);
    const within = imported && project.packageAt(imported, node.file);
    return within ? project.declaration(within, lastName(node)) : undefined;
  }

  /** The method of that name, if only one type of the caller's package has one. */
  private methodOf(callee: Syntax): Syntax | undefined {
    const { project } = this;
    if (callee.type !== 'selector_expression' || project.importNamed(callee.children[0]!)) return undefined;
    const name = lastName(callee);
    const methods = project
      .packageOf(callee.file)
      .files.filter((file) => project.holds(file, `\\nfunc \\(.*\\) ${name}\\(`))
      .flatMap((file) => project.parse(file).root.children)
      .filter((node) => node.type === 'method_declaration' && functionName(node).endsWith(`.${name}`));
    return methods.length === 1 ? methods[0] : undefined;
  }
}

function longest(minutes: number[]): number {
  return minutes.length > 0 ? Math.max(...minutes) : Infinity;
}

function lastName(node: Syntax | undefined): string {
  return /\w*$/.exec(node?.text ?? '')![0];
}

/** What the code below a node gives to a field or a variable of this name, the default of a flag included. */
function valuesOf(within: Syntax, name: string, sort: Sort = 'field'): Syntax[] {
  return knownValues(within)(name)(sort);
}

type Sort = 'field' | 'variable';

const knownValues = perNode((within) =>
  memoized((name: string) => memoized((sort: Sort) => findValues(within, name, sort))),
);

function findValues(within: Syntax, name: string, sort: Sort): Syntax[] {
  const isTarget = (node: Syntax): boolean =>
    sort === 'field' ? node.text.endsWith(`.${name}`) : node.text.replace(/^&/, '') === name;
  return [...within.holding(new RegExp(`\\b${name}\\b`))].flatMap((node) => {
    if (node.type === 'keyed_element')
      return sort === 'field' && node.field('key')?.text === name ? node.field('value')!.children : [];
    if (node.type === 'call_expression') {
      const [target, ...others] = node.field('arguments')?.children ?? [];
      return /^DurationVarP?$/.test(lastName(node.field('function'))) && target && isTarget(target)
        ? (others.at(-2) ?? [])
        : [];
    }
    if (/^(const|var)_spec$/.test(node.type))
      return node.field('value')?.children[node.fields('name').findIndex(isTarget)] ?? [];
    if (!/^:?=$/.test(node.field('left') ? node.operator : '')) return [];
    return node.field('right')?.children[node.field('left')!.children.findIndex(isTarget)] ?? [];
  });
}

/** The default that a tag or a marker gives to each field of this name. Infinite for one that has none. */
const defaultsOf = (root: Syntax, name: string): number[] => knownDefaults(root)(name);

const knownDefaults = perNode((root) => memoized((name: string) => findDefaults(root, name)));

function findDefaults({ file }: Syntax, name: string): number[] {
  const lines = file.text.matchAll(new RegExp(`\\b${name}\\s+\\*?\\w+\\.Duration.*`, 'g'));
  return [...lines].flatMap(({ 0: line, index }) => {
    const before = leadOf(file.text, index);
    if (before === undefined) return [];
    const field = before + line;
    const parts = [...(fieldDefault.exec(field)?.[1]?.matchAll(/(\d+)(\w)/g) ?? [])];
    const minutes = parts.map(([, count, unit]) => Number(count) * 60 ** ('smh'.indexOf(unit!) - 1));
    return minutes.length > 0 ? minutes.reduce((sum, each) => sum + each) : Infinity;
  });
}

/** The lines of comment above this place, if nothing but blanks comes before it in its line. */
function leadOf(text: string, index: number): string | undefined {
  let start = text.lastIndexOf('\n', index) + 1;
  if (text.slice(start, index).trim() !== '') return undefined;
  while (start > 1) {
    const above = text.lastIndexOf('\n', start - 2) + 1;
    if (!text.slice(above, start).trimStart().startsWith('//')) break;
    start = above;
  }
  return text.slice(start, index);
}

/** The shortest delay in the text. A count of seconds that is not written out is taken to be small, and any other large. */
function minutesIn(text: string): number {
  const delays = [...text.matchAll(duration)].map(([, before, unit, after]) => {
    const factors = `${before}*${after}`
      .replace(/time\.Duration|[\w.]*\(|[()_ ]/g, '')
      .split('*')
      .filter(Boolean);
    const minutes = factors.reduce((sum, factor) => sum * Number(factor), unitMinutes[unit as 'Second']);
    return Number.isNaN(minutes) ? (/econd/.test(unit!) ? 0 : Infinity) : minutes;
  });
  return Math.min(...delays);
}
