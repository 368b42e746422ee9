import type { Parser, Tree } from 'web-tree-sitter';
import type { Gap } from '../../../model/wiring';
import { syntaxGap } from '../../gaps';
import { SourceText } from '../../source-text';
import { ClassInfo, isClassDeclaration } from './class-info';
import { Syntax } from './syntax';

export const MAX_NESTING = 200;

export interface Import {
  name: string;
  isStatic: boolean;
  wildcard: boolean;
  node: Syntax;
}

export class JavaFile extends SourceText {
  readonly root: Syntax;
  readonly packageName: string;
  readonly imports: Import[];
  readonly classes: ClassInfo[];
  /** A syntax error may have moved or hidden declarations. One that stays inside a method's body does not. */
  readonly broken: boolean;
  readonly syntaxError: Gap | undefined;
  private readonly matches = new WeakMap<RegExp, boolean>();
  private readonly inner = new Map<Syntax, ClassInfo>();

  private constructor(
    path: string,
    text: string,
    /** The text with comments and the contents of literals blanked out. */
    readonly code: string,
    private readonly tree: Tree,
  ) {
    super(path, text);
    this.root = new Syntax(tree.rootNode, this);
    this.packageName = dotted(this.root.child('package_declaration')?.children.at(-1));
    this.imports = this.root.childrenOf('import_declaration').map((node) => ({
      name: dotted(node.children[0]),
      isStatic: /^import\s+static\b/.test(node.code),
      wildcard: node.child('asterisk') !== undefined,
      node,
    }));
    this.classes = this.root.children.filter(isClassDeclaration).map((node) => this.classAt(node));
    this.syntaxError = syntaxGap(this, tree.rootNode);
    this.broken = this.root.hasError && !(isBalanced(code) && errorsStayInBodies(this.root));
  }

  /** Undefined when brackets nest deeper than `MAX_NESTING`. */
  static parse(parser: Parser, path: string, text: string): JavaFile | undefined {
    const code = blankOut(text);
    if (nestingOf(code) > MAX_NESTING) return undefined;
    return new JavaFile(path, text, code, parser.parse(text)!);
  }

  /** The class that a declaration, or a `new` expression with a body, declares. */
  classAt(node: Syntax): ClassInfo {
    let found = this.inner.get(node);
    if (!found) this.inner.set(node, (found = new ClassInfo(node, this.classAround(node))));
    return found;
  }

  classAround(node: Syntax): ClassInfo | undefined {
    const owner = node.closest('class_body', 'interface_body', 'enum_body', 'annotation_type_body')?.parent;
    return owner && this.classAt(owner);
  }

  /** Whether the code, comments and literals aside, matches. The answer is kept for each pattern. */
  mentions(pattern: RegExp): boolean {
    if (!this.matches.has(pattern)) this.matches.set(pattern, pattern.test(this.code));
    return this.matches.get(pattern)!;
  }

  dispose(): void {
    this.tree.delete();
  }
}

export function dotted(node: Syntax | undefined): string {
  return node?.code.replace(/\s+/g, '') ?? '';
}

function blankOut(text: string): string {
  return text.replace(
    /\/\/[^\n]*|\/\*[^]*?(?:\*\/|$)|"""[^]*?(?:"""|$)|"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|'\\?.'/g,
    (token) => ' '.repeat(token.length),
  );
}

function nestingOf(code: string): number {
  let depth = 0;
  let deepest = 0;
  for (const bracket of code.replace(/[^()[\]{}]+/g, '')) {
    deepest = Math.max(deepest, (depth += '([{'.includes(bracket) ? 1 : -1));
  }
  return deepest;
}

function isBalanced(code: string): boolean {
  return code.split('{').length === code.split('}').length;
}

function errorsStayInBodies(node: Syntax): boolean {
  if (node.type === 'block' || node.type === 'constructor_body') {
    // Recovery can swallow the following members into this body, which then closes with another's brace.
    const inside = node.code.slice(1, -1);
    let depth = 0;
    for (const brace of inside.replace(/[^{}]+/g, ''))
      if ((depth += brace === '{' ? 1 : -1) < 0) return false;
    return depth === 0;
  }
  const faulty = node.children.filter((child) => child.hasError);
  const holdsMembers = /^program$|_declarations?$|_body$|^static_initializer$/.test(node.type);
  return holdsMembers && faulty.length > 0 && faulty.every(errorsStayInBodies);
}
