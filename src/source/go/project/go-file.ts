import type { Parser, Tree } from 'web-tree-sitter';
import type { Location } from '../../../model/location';
import type { Gap } from '../../../model/wiring';
import { syntaxGap } from '../../gaps';
import { SourceText } from '../../source-text';
import { createParser } from '../../tree-sitter';
import { AnchoredRange } from './ranges';
import { matchDeclarations, type Revision } from './revision';
import { Syntax } from './syntax';
import { TreeReader } from './tree-reader';

export async function createGoParser(): Promise<Parser> {
  const parser = await createParser('go');
  rehearseEdit(parser);
  return parser;
}

/**
 * The engine takes a field that has never changed for a constant. The first real edit would prove it wrong, and cost
 * the evaluator its compiled code.
 */
function rehearseEdit(parser: Parser): void {
  const older = new GoFile(parser, '', 'package a\nfunc a() {}\nfunc b() {}');
  const newer = new GoFile(parser, '', 'package a\nfunc a() { a(+) }\nfunc b() {}');
  older.follow(
    newer,
    matchDeclarations(older, newer, () => new Map())!,
  );
  older.dispose();
  newer.dispose();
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
  syntaxError: Gap | undefined;
  readonly reader: TreeReader;
  private readonly tree: Tree;

  constructor(parser: Parser, file: string, text: string) {
    super(file, text);
    // The parser sees an ordinary call of the same length. Nodes take their text from the real source.
    this.tree = parser.parse(`${text.replace(newOfExpression, 'nev')}\n`)!;
    this.syntaxError = syntaxGap(new SourceText(file, text), this.tree.rootNode);
    this.reader = new TreeReader(this.tree);
    this.root = new Syntax(this, this.reader.root, undefined);
  }

  override location(start: number, end = start): Location {
    const anchor = this.root.children.findLast((each) => each.start <= start) ?? this.root;
    return { file: this.path, range: new AnchoredRange(anchor, start, end) };
  }

  /** The package clause. Among the nodes that have been read or edited, it stands for the list of imports. */
  get header(): Syntax {
    return this.root.children[0] ?? this.root;
  }

  /** Takes the text of the newer file, and keeps its own nodes for all that the revision leaves as it was. */
  follow(newer: GoFile, revision: Revision): void {
    this.root.follow(newer.root, revision);
    this.rewrite(newer.text);
    this.syntaxError = newer.syntaxError;
  }

  dispose(): void {
    this.tree.delete();
  }
}
