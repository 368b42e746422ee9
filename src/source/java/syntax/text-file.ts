import type { Location, Position } from '../../../model/location';

/** A file's text, with offsets turned into locations on demand. */
export class TextFile {
  private lineStarts?: number[];

  constructor(
    readonly path: string,
    readonly text: string,
  ) {}

  /** The line ending that an edit to this file should use. */
  get newline(): string {
    return this.text.includes('\r\n') ? '\r\n' : '\n';
  }

  location(start: number, end = start): Location {
    return { file: this.path, range: { start: this.position(start), end: this.position(end) } };
  }

  position(offset: number): Position {
    const starts = (this.lineStarts ??= [
      0,
      ...Array.from(this.text.matchAll(/\r\n?|\n/g), (match) => match.index + match[0].length),
    ]);
    let line = 0;
    for (let high = starts.length - 1; line < high;) {
      const middle = (line + high + 1) >> 1;
      if (starts[middle]! <= offset) line = middle;
      else high = middle - 1;
    }
    return { line, character: offset - starts[line]! };
  }

  /** The blanks that start the line of this offset. */
  indentAt(offset: number): string {
    return /^[ \t]*/.exec(this.text.slice(offset - this.position(offset).character, offset))![0];
  }
}
