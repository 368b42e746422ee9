import { TextDocument } from 'vscode-languageserver-textdocument';
import type { Edit } from '../../model/finding';
import type { Location } from '../../model/location';
import type { Value } from './module';

/** A build file's text, which turns offsets into locations and edits. */
export class SourceText {
  private readonly document: TextDocument;

  constructor(
    readonly file: string,
    readonly text: string,
  ) {
    this.document = TextDocument.create(file, '', 0, text);
  }

  location(start: number, end: number): Location {
    const range = { start: this.document.positionAt(start), end: this.document.positionAt(end) };
    return { file: this.file, range };
  }

  value(start: number, end: number): Value {
    return { text: this.text.slice(start, end), location: this.location(start, end), verbatim: true };
  }

  /** The white space that begins the line of this offset. */
  indentAt(offset: number): string {
    return /^[ \t]*/.exec(this.text.slice(this.text.lastIndexOf('\n', offset - 1) + 1, offset))![0];
  }

  /** Replaces a stretch, with line feeds turned into the file's line ending and tabs into its indentation. */
  edit(start: number, end: number, newText: string, indent = ''): Edit {
    const lineBreak = this.text.includes('\r\n') ? '\r\n' : '\n';
    const step = /^(\t| {2,4})(?=\S)/m.exec(this.text)?.[1] ?? '    ';
    return {
      ...this.location(start, end),
      newText: newText.replaceAll('\t', step).replaceAll('\n', lineBreak + indent),
    };
  }
}
