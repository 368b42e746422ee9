import { Language, type Node, Parser, type Tree } from 'web-tree-sitter';
import type { Location } from '../../../model/location';
import type { Gap } from '../../../model/wiring';
import { packageFile } from '../../../package-files';
import { syntaxGap } from '../../gaps';
import { SourceText } from '../../source-text';

let language: Promise<Language> | undefined;

export async function createGoParser(): Promise<Parser> {
  language ??= Parser.init({ locateFile: () => packageFile('dist', 'web-tree-sitter.wasm') }).then(() =>
    Language.load(packageFile('dist', 'tree-sitter-go.wasm')),
  );
  const go = await language;
  return new Parser().setLanguage(go);
}

const typePrefix = /(?:[*\s]|\[\w*\]|map\[[\w.]+\])*/.source;
const namedType = /[A-Za-z_]\w*(?:\.\w+)?(?:\[[A-Za-z_*[][\w.*,\s[\]]*\])?\s*\)/.source;
/** Braces after a function type, or after the braces of a struct type, make a value of it. */
const typeLiteral = /chan\b|func\b(?!.*\{)|(?:struct|interface)\s*\{[^{}]*\}(?!\{)/.source;

/** `new(` before anything but a type. The grammar predates Go 1.26, where `new` also takes an expression. */
const newOfExpression = new RegExp(`\\bnew(?=\\s*\\((?!${typePrefix}(?:${namedType}|${typeLiteral})))`, 'g');

/** A parsed Go file. */
export class GoFile extends SourceText {
  readonly root: Syntax;
  readonly syntaxError: Gap | undefined;
  private readonly tree: Tree;

  constructor(parser: Parser, file: string, text: string) {
    super(file, text);
    // The parser sees an ordinary call of the same length. Nodes take their text from the real source.
    this.tree = parser.parse(`${text.replace(newOfExpression, 'nev')}\n`)!;
    this.syntaxError = syntaxGap(this, this.tree.rootNode);
    this.root = new Syntax(this, this.tree.rootNode);
  }

  dispose(): void {
    this.tree.delete();
  }
}

const leaves = /identifier$|^(nil|true|false|int_literal)$/;
const NO_CHILDREN: Syntax[] = [];
const names = new Map<string, string>();

/** The same text as a property's key, which the engine compares by address rather than letter by letter. */
export function interned(text: string): string {
  let name = names.get(text);
  if (name === undefined) {
    const holder = Object.create(null) as Record<string, true>;
    holder[text] = true;
    names.set((name = Object.keys(holder)[0]!), name);
  }
  return name;
}

/** Keeps what `read` makes of each node, for as long as the node lasts. It must depend on the node's file alone. */
export function perNode<T>(read: (node: Syntax) => T): (node: Syntax) => T {
  const slot = slots++;
  return (node) => (((node.facts ??= [])[slot] ??= { value: read(node) }) as { value: T }).value;
}

let slots = 0;

/** A named node. It remembers what it has read, because each question to the parser crosses into WebAssembly. */
export class Syntax {
  readonly type: string;
  readonly start: number;
  readonly end: number;
  readonly text: string;
  /** What the functions of `perNode` have read. */
  facts?: unknown[];
  readonly broken: boolean;
  /** Until its children are loaded. */
  private node?: Node;
  private loaded?: Syntax[];
  private between?: string;

  constructor(
    readonly file: GoFile,
    node: Node,
    readonly parent?: Syntax,
    private readonly role?: string,
  ) {
    this.type = interned(node.type);
    this.start = node.startIndex;
    this.end = node.endIndex;
    const text = file.text.slice(this.start, this.end);
    this.broken = file.syntaxError !== undefined && node.hasError;
    if (leaves.test(this.type)) this.loaded = NO_CHILDREN;
    else this.node = node;
    this.text = this.type.endsWith('identifier') ? interned(text) : text;
  }

  get location(): Location {
    return this.file.location(this.start, this.end);
  }

  /** Without comments. */
  get children(): Syntax[] {
    return this.loaded ?? this.load();
  }

  private load(): Syntax[] {
    const { node, file } = this;
    const children: Syntax[] = [];
    node!.namedChildren.forEach((each, at) => {
      const child = new Syntax(file, each, this, interned(node!.fieldNameForNamedChild(at) ?? ''));
      if (child.type !== 'comment') children.push(child);
    });
    this.node = undefined;
    // A copy has no room to grow, which would be most of its size.
    return (this.loaded = children.slice());
  }

  field(name: string): Syntax | undefined {
    for (const child of this.children) if (child.role === name) return child;
    return undefined;
  }

  fields(name: string): Syntax[] {
    return this.children.filter(({ role }) => role === name);
  }

  /** The operator of a unary or binary expression, an assignment or a range clause. */
  get operator(): string {
    return (this.between ??= interned(this.readOperator()));
  }

  private readOperator(): string {
    const [left, right] = [this.field('left'), this.field('right') ?? this.field('operand')];
    const between = this.file.text.slice(left?.end ?? this.start, right?.start);
    return between.replace(/\/\/.*|\/\*[^]*?\*\/|\brange\b/g, '').trim();
  }

  /** The nearest node around this one that has one of these types. */
  enclosing(...types: string[]): Syntax | undefined {
    let node = this.parent;
    while (node && !types.includes(node.type)) node = node.parent;
    return node;
  }

  /** Every node below this one, outermost first, that holds a match of the pattern in its text. */
  *holding(pattern: RegExp): Iterable<Syntax> {
    for (const child of this.children) {
      if (!pattern.test(child.text)) continue;
      yield child;
      yield* child.holding(pattern);
    }
  }
}

/** The specs of an `import`, `const`, `var` or `type` declaration, grouped or not. */
export function specsOf(declaration: Syntax): Syntax[] {
  return declaration.children.flatMap((child) => (child.type.endsWith('_list') ? child.children : [child]));
}

const escapes: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

export function stringValue(literal: Syntax): string {
  const content = literal.text.slice(1, -1);
  if (literal.type === 'raw_string_literal') return content.replaceAll('\r', '');
  return content.replace(/\\(x\w{2}|u\w{4}|U\w{8}|[0-7]{3}|.)/g, (whole, escape: string) => {
    if (escape.length === 1) return escapes[escape] ?? escape;
    const code = /^\d/.test(escape) ? parseInt(escape, 8) : parseInt(escape.slice(1), 16);
    return code <= 0x10ffff ? String.fromCodePoint(code) : whole;
  });
}
