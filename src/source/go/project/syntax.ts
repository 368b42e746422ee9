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

const nodeTypes: Record<number, ReturnType<typeof describeType>> = {};

function describeType(type: string): { type: string; isName: boolean; isLeaf: boolean } {
  const isName = type.endsWith('identifier');
  return {
    type: interned(type),
    isName,
    isLeaf: isName || /^(nil|true|false|int_literal|comment)$/.test(type),
  };
}

/** One of the things that have been worked out about a node. A node has few, so they are a list. */
interface Fact {
  read: unknown;
  value: unknown;
  version: number;
  next: Fact | undefined;
}

function factOf(node: Syntax, read: unknown): Fact {
  for (let fact = node.facts; fact; fact = fact.next) if (fact.read === read) return fact;
  return (node.facts = { read, value: undefined, version: -1, next: node.facts });
}

/** Keeps what `read` makes of each node, for as long as the node lasts. It must depend on the node's file alone. */
export function perNode<T>(read: (node: Syntax) => T): (node: Syntax) => T {
  return (node) => {
    const fact = factOf(node, read);
    if (fact.version < 0) {
      fact.value = read(node);
      fact.version = 0;
    }
    return fact.value as T;
  };
}

/**
 * The same for what depends on other files too, and so lasts until the reader's version changes. A reading that leads
 * back to itself finds undefined there.
 */
export function perVersion<R extends { version: number }, T>(
  read: (reader: R, node: Syntax) => T,
): (reader: R, node: Syntax) => T {
  return (reader, node) => {
    const fact = factOf(node, read);
    if (fact.version !== reader.version) {
      fact.version = reader.version;
      fact.value = undefined;
      fact.value = read(reader, node);
    }
    return fact.value as T;
  };
}

/** A named node. It remembers what it has read, because each question to the parser crosses into WebAssembly. */
export class Syntax {
  readonly type: string;
  readonly start: number;
  readonly end: number;
  readonly text: string;
  /** What the functions of `perNode` and `perVersion` have read. */
  facts?: Fact;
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
    const { type, isName, isLeaf } = (nodeTypes[node.typeId] ??= describeType(node.type));
    this.type = type;
    this.start = node.startIndex;
    this.end = node.endIndex;
    const text = file.text.slice(this.start, this.end);
    this.broken = file.syntaxError !== undefined && node.hasError;
    if (isLeaf) this.loaded = NO_CHILDREN;
    else this.node = node;
    this.text = isName ? interned(text) : text;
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
