/** Characters kept of one line. A JSON line with a deep stack trace is about a tenth of this. */
export const MAX_LINE_LENGTH = 262_144;

/** The input is not text that Cacheglass can read. */
export class UnreadableLogError extends Error {}

/** Cuts text that arrives in pieces into lines, and never holds more than the start of one. */
export class LineSplitter {
  count = 0;
  cutCount = 0;
  private partial = '';
  private cut = false;
  private afterCarriageReturn = false;

  constructor(private readonly onLine: (text: string, number: number) => void) {}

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
  }

  private finishLine(): void {
    if (this.count === 0) refuseOtherEncodings(this.partial);
    if (this.cut) this.cutCount++;
    this.onLine(this.partial, this.count++);
    this.partial = '';
    this.cut = false;
  }
}

/** Such a file would match nothing, and pass for a healthy log. */
function refuseOtherEncodings(firstLine: string): void {
  if (firstLine.startsWith('\x1f\uFFFD') || firstLine.startsWith('PK\x03\x04'))
    throw new UnreadableLogError('The log is compressed. Unpack it first.');
  if (firstLine.includes('\0') && /^\uFFFD{2}|^\0?(?:[^\0]\0){4}/.test(firstLine))
    throw new UnreadableLogError('The log is UTF-16, as Windows PowerShell writes it. Save it as UTF-8.');
}
