import type { Node } from 'web-tree-sitter';
import type { Location } from '../../../model/location';
import type { JavaFile } from './java-file';

/** A syntax node that crosses into WebAssembly once for each fact, and only for the facts that are asked for. */
export class Syntax {
  readonly type: string;
  readonly start: number;
  readonly end: number;
  private named?: Syntax[];
  private fields?: Map<string, Syntax | undefined>;
  private erroneous?: boolean;

  constructor(
    private readonly node: Node,
    readonly file: JavaFile,
    readonly parent?: Syntax,
  ) {
    this.type = node.type;
    this.start = node.startIndex;
    this.end = node.endIndex;
  }

  get text(): string {
    return this.file.text.slice(this.start, this.end);
  }

  /** The text without comments and without the contents of literals, for searching. */
  get code(): string {
    return this.file.code.slice(this.start, this.end);
  }

  get location(): Location {
    return this.file.location(this.start, this.end);
  }

  get hasError(): boolean {
    return (this.erroneous ??= this.node.hasError);
  }

  /** The named children, comments left out. */
  get children(): Syntax[] {
    return (this.named ??= this.node.namedChildren
      .map((child) => new Syntax(child, this.file, this))
      .filter((child) => !child.type.endsWith('comment')));
  }

  field(name: string): Syntax | undefined {
    this.fields ??= new Map();
    if (!this.fields.has(name)) {
      const found = this.node.childForFieldName(name);
      const child = found && this.children.find((each) => each.node.id === found.id);
      this.fields.set(name, child ?? (found ? new Syntax(found, this.file, this) : undefined));
    }
    return this.fields.get(name);
  }

  child(type: string): Syntax | undefined {
    return this.children.find((child) => child.type === type);
  }

  childrenOf(type: string): Syntax[] {
    return this.children.filter((child) => child.type === type);
  }

  closest(...types: string[]): Syntax | undefined {
    let node = this.parent;
    while (node && !types.includes(node.type)) node = node.parent;
    return node;
  }

  /** The smallest named node that covers the offset. */
  innermostAt(offset: number): Syntax {
    const holder = (node: Syntax): Syntax | undefined =>
      node.children.find(({ start, end }) => start <= offset && offset < end);
    let found = holder(this);
    for (let next = found; next; next = holder(next)) found = next;
    return found ?? this;
  }
}
