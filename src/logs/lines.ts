import type { Place } from './records';

/** Characters kept of one line. A JSON line with a deep stack trace is about a tenth of this. */
export const MAX_LINE_LENGTH = 262_144;

/** A stage that takes a log line by line. */
export interface LineSink {
  add(text: string, place: Place): void;
  end(): void;
}

/** Cuts text that arrives in pieces into lines, and never holds more than the start of one. */
export class LineSplitter {
  count = 0;
  cutCount = 0;
  private partial = '';
  private cut = false;
  private afterCarriageReturn = false;

  constructor(
    private readonly next: LineSink,
    private readonly firstNumber = 0,
  ) {}

  write(piece: string): void {
    if (!piece) return;
    const text = this.afterCarriageReturn && piece.startsWith('\n') ? piece.slice(1) : piece;
    this.afterCarriageReturn = piece.endsWith('\r');
    const parts = text.includes('\r') ? text.split(/\r\n?|\n/) : text.split('\n');
    parts.forEach((part, index) => {
      if (index > 0) this.finishLine();
      const room = MAX_LINE_LENGTH - this.partial.length;
      if (part.length > room) this.cut = true;
      if (room > 0) this.partial += part.slice(0, room);
    });
  }

  end(): void {
    if (this.partial) this.finishLine();
    this.next.end();
  }

  private finishLine(): void {
    if (this.cut) this.cutCount++;
    this.next.add(this.partial, { number: this.firstNumber + this.count++, length: this.partial.length });
    this.partial = '';
    this.cut = false;
  }
}
