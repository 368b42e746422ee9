import type { Location } from '../../../model/location';
import { memoized } from '../../../model/memoized';
import type { GoFile } from './go-file';
import { noteRead, watching } from './reading';
import type { Revision } from './revision';
import type { RawNode } from './tree-reader';

let nodeCount = 0;
const NO_CHILDREN: Syntax[] = [];
const NO_ROLES: string[] = [];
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

/** The grammar gives no child of these a field name, so the parser need not be asked. */
const listTypes = new Set([
  ...['argument', 'expression', 'statement', 'parameter', 'field_declaration'].map((each) => `${each}_list`),
  ...['source_file', 'block', 'literal_value', 'literal_element', 'return_statement', 'expression_statement'],
]);

/** The field names of the commonest nodes, when they have as many children as these. */
const usualRoles: Partial<Record<string, string[]>> = {
  selector_expression: ['operand', 'field'],
  call_expression: ['function', 'arguments'],
  qualified_type: ['package', 'name'],
  binary_expression: ['left', 'right'],
  assignment_statement: ['left', 'right'],
  short_var_declaration: ['left', 'right'],
  keyed_element: ['key', 'value'],
  composite_literal: ['type', 'body'],
  index_expression: ['operand', 'index'],
  if_statement: ['condition', 'consequence'],
  unary_expression: ['operand'],
  pointer_type: [''],
  parameter_declaration: ['name', 'type'],
};

const sharedRoles = memoized((joined: string) => joined.split(',').map(interned));

const nodeTypes = new Map<number, NodeType>();

interface NodeType {
  type: string;
  isName: boolean;
  isLeaf: boolean;
  isList: boolean;
  isFunction: boolean;
  roles: string[] | undefined;
}

function typeOf({ reader }: GoFile, symbol: number): NodeType {
  let known = nodeTypes.get(symbol);
  if (!known) nodeTypes.set(symbol, (known = describeType(reader.typeOf(symbol))));
  return known;
}

function describeType(type: string): NodeType {
  const isName = type.endsWith('identifier');
  return {
    type: interned(type),
    isName,
    isLeaf: isName || /^(nil|true|false|int_literal|comment|\w+_string_literal)$/.test(type),
    isList: listTypes.has(type),
    isFunction: /^(function|method)_declaration$/.test(type),
    roles: usualRoles[type],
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
  if (node.isFunction) noteRead(node);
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

/**
 * A named node. It remembers what it has read, because each question to the parser crosses into WebAssembly. The node
 * of a function outlasts the edits of that function, and every look into it is noted.
 */
export class Syntax {
  // They are only declared, or each would be set twice for some hundred thousand nodes.
  declare readonly id: number;
  declare file: GoFile;
  declare parent: Syntax | undefined;
  declare readonly type: string;
  declare readonly isFunction: boolean;
  declare start: number;
  declare end: number;
  /** What the functions of `perNode` and `perVersion` have read. */
  declare facts: Fact | undefined;
  declare broken: boolean;
  /** With `start`, they find it in the parser's tree, until its children are loaded. */
  declare readonly subtree: number;
  declare readonly alias: number;
  declare private readonly symbol: number;
  declare private loaded: Syntax[] | undefined;
  /** The field names of its children. Most nodes share the list, so a search touches no child but the one it finds. */
  declare private roles: string[];
  declare private written: string | undefined;
  declare private between: string | undefined;

  constructor(file: GoFile, node: RawNode, parent: Syntax | undefined) {
    const { type, isName, isLeaf, isFunction } = typeOf(file, node.symbol);
    this.type = type;
    this.roles = NO_ROLES;
    this.isFunction = isFunction;
    this.loaded = isLeaf ? NO_CHILDREN : undefined;
    this.written = isName ? interned(file.text.slice(node.start, node.end)) : undefined;
    this.facts = this.between = undefined;
    this.id = ++nodeCount;
    this.file = file;
    this.parent = parent;
    this.start = node.start;
    this.end = node.end;
    this.broken = (parent?.broken ?? true) && file.reader.hasError(node);
    this.subtree = node.subtree;
    this.alias = node.alias;
    this.symbol = node.symbol;
  }

  get text(): string {
    if (this.isFunction) noteRead(this);
    return (this.written ??= this.file.text.slice(this.start, this.end));
  }

  get location(): Location {
    return placeOf(this);
  }

  /** Without comments. */
  get children(): Syntax[] {
    if (this.isFunction) noteRead(this);
    return this.loaded ?? this.load();
  }

  private load(): Syntax[] {
    const { file } = this;
    const { isList, roles } = typeOf(file, this.symbol);
    const nodes = file.reader.namedChildren(this);
    const isComment = ({ symbol }: RawNode): boolean => typeOf(file, symbol).type === 'comment';
    const isUsual = !this.broken && roles?.length === nodes.length && !nodes.some(isComment);
    const usual = isUsual ? roles : undefined;
    const children = new Array<Syntax>(nodes.length);
    const named: string[] | undefined = isList || usual ? undefined : [];
    let count = 0;
    for (let at = 0; at < nodes.length; at++) {
      if (isComment(nodes[at]!)) continue;
      named?.push(file.reader.fieldName(this, at));
      children[count++] = new Syntax(file, nodes[at]!, this);
    }
    this.roles = named ? sharedRoles(named.join()) : (usual ?? NO_ROLES);
    return (this.loaded = count < nodes.length ? children.slice(0, count) : children);
  }

  /** Makes the root of a file what that of its newer text is, from its own nodes where it can. */
  follow(newer: Syntax, { pairs, edited }: Revision): void {
    const children = newer.children.map((child) => {
      const own = pairs.get(child);
      if (!own) return child.moveUnder(this);
      if (edited.includes(own)) {
        for (const each of child.children) each.moveUnder(own);
        own.replaceBy(child, child.children);
      } else if (own.start !== child.start) own.shift(child.start - own.start);
      return own;
    });
    this.replaceBy(newer, children);
  }

  private replaceBy(newer: Syntax, children: Syntax[]): void {
    [this.start, this.end, this.broken, this.loaded] = [newer.start, newer.end, newer.broken, children];
    this.roles = newer.roles;
    this.facts = this.written = undefined;
  }

  /** It loads all that is below, since the parser's tree is about to go. */
  private moveUnder(parent: Syntax): this {
    const below: Syntax[] = [this];
    for (const node of below) for (const child of node.children) below.push(child);
    for (const node of below) node.file = parent.file;
    this.parent = parent;
    return this;
  }

  private shift(by: number): void {
    this.start += by;
    this.end += by;
    if (this.loaded) for (const child of this.loaded) child.shift(by);
  }

  field(name: string): Syntax | undefined {
    const { children } = this;
    const { roles } = this;
    for (let at = 0; at < roles.length; at++) if (roles[at] === name) return children[at];
    return undefined;
  }

  fields(name: string): Syntax[] {
    return this.children.filter((_, at) => (this.roles[at] ?? '') === name);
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

const placeOf = perNode(({ file, start, end }) => file.location(start, end));

/** The return statements below a node, those of function literals included. */
export const returnsIn = perNode((node) =>
  [...node.holding(/\breturn\b/)].filter(({ type }) => type === 'return_statement'),
);

/** The specs of an `import`, `const`, `var` or `type` declaration, grouped or not. */
export function specsOf(declaration: Syntax): Syntax[] {
  return declaration.children.flatMap((child) => (child.type.endsWith('_list') ? child.children : [child]));
}

/** `Function` or `Type.Method`. An edit leaves it as it is, so to ask is not to read the function. */
export function functionName(declaration: Syntax): string {
  return watching(undefined, () => nameOf(declaration));
}

const nameOf = perNode((declaration) => {
  const receiver = declaration
    .field('receiver')
    ?.children[0]?.field('type')
    ?.text.replace(/^\*\s*|\[.*/g, '');
  return [receiver, declaration.field('name')?.text].filter(Boolean).join('.');
});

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
