import * as path from 'node:path';
import type { Edit, RuleId } from '../model/finding';

const KEYWORD = 'cacheglass-ignore';
const ID = String.raw`\w+(?:-\w+)*`;

const directive = new RegExp(String.raw`(?:\/\/|\/\*|<!--|#)\s*${KEYWORD}:?\s+(${ID}(?:\s*,\s*${ID})*)`);
const commentLine = /^\s*(\/\/|#|\/\*.*\*\/\s*$|<!--.*-->\s*$)/;

/** Comments and literals of Java and Go. Only a text block and a raw string hold line breaks and no comments. */
const commentOrLiteral =
  /\/\/.*|\/\*[^]*?(?:\*\/|$)|("""[^]*?"""|`[^`]*`)|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/g;

const commentForms: [extensions: string[], open: string, close: string][] = [
  [['.java', '.go', '.mod', '.gradle', '.kts'], '// ', ''],
  [['.xml'], '<!-- ', ' -->'],
  [['.yaml', '.yml', '.toml', '.properties', '.config'], '# ', ''],
];

/** The `cacheglass-ignore` comments of one file. Each covers its own line or, standing alone, the next line of code. */
export class Suppressions {
  private readonly lines: string[];

  constructor(
    private readonly file: string,
    private readonly text: string,
  ) {
    this.lines = text.split(/\r?\n/);
  }

  silences(rule: RuleId, line: number): boolean {
    if (!this.text.includes(KEYWORD)) return false;
    const anchor = this.anchorOf(line);
    let first = anchor;
    while (commentLine.test(this.lines[first - 1] ?? '')) first--;
    return this.lines.slice(first, anchor + 1).some((each) =>
      directive
        .exec(each)?.[1]
        ?.split(/\s*,\s*/)
        .includes(rule),
    );
  }

  /** The edit that adds a comment for this line. Undefined for a kind of file without comments. */
  add(rule: RuleId, line: number): Edit | undefined {
    const form = commentForms.find(([extensions]) => extensions.includes(path.extname(this.file)));
    if (!form) return undefined;
    const start = { line: this.anchorOf(line), character: 0 };
    const indent = /^[ \t]*/.exec(this.lines[start.line] ?? '')![0];
    // Nothing may stand before an XML declaration.
    if (this.lines[start.line]?.startsWith('<?xml')) return undefined;
    const lineBreak = this.text.includes('\r\n') ? '\r\n' : '\n';
    const newText = `${indent}${form[1]}${KEYWORD} ${rule}${form[2]}${lineBreak}`;
    return { file: this.file, range: { start, end: start }, newText };
  }

  /** The line that a comment must stand above: for a line inside a literal, the one on which the literal opens. */
  private anchorOf(line: number): number {
    if (!/\.(java|go)$/.test(this.file)) return line;
    const before = this.lines.slice(0, line).join('\n').length;
    const text = this.lines.join('\n');
    for (const { 1: literal, index } of text.matchAll(commentOrLiteral)) {
      if (index >= before) break;
      if (literal && index + literal.length > before)
        return this.anchorOf(text.slice(0, index).split('\n').length - 1);
    }
    return line;
  }
}
