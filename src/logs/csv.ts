import { parse } from 'csv-parse/sync';
import { type LineSink, MAX_LINE_LENGTH } from './lines';
import type { Place } from './records';

/** What CloudWatch, Google Cloud, Azure, Splunk, Datadog, Kibana and Grafana call the column with the log's text. */
const MESSAGE_COLUMN = /^(?:@?message|msg|log|textPayload|Log(?:Entry|Message)|_raw|content|line)$/i;
const DELIMITERS = [',', ';', '\t'];
/** How far down the header may be, below a title. */
const HEADER_LINES = 10;

/** Gives the lines in the message column of a CSV export, and any other text as it is. */
export class CsvExport implements LineSink {
  private layout?: { delimiter: string; column: number; columns: number };
  private row: { text: string; place: Place }[] = [];
  private linesTried = 0;
  private rowLength = 0;
  private inQuotes = false;

  constructor(private readonly next: LineSink) {}

  add(text: string, place: Place): void {
    if (!this.layout) {
      if (this.linesTried++ < HEADER_LINES) this.layout = layoutOf(text);
      if (!this.layout) this.next.add(text, place);
      return;
    }
    this.row.push({ text, place });
    this.rowLength += text.length + 1;
    if (text.split('"').length % 2 === 0) this.inQuotes = !this.inQuotes;
    if (!this.inQuotes || this.rowLength > MAX_LINE_LENGTH) this.finishRow();
  }

  end(): void {
    this.finishRow();
    this.next.end();
  }

  private finishRow(): void {
    const { row, layout } = this;
    [this.row, this.rowLength, this.inQuotes] = [[], 0, false];
    if (!layout || row.length === 0) return;
    const cells = cellsOf(row.map(({ text }) => text).join('\n'), layout.delimiter);
    if (cells?.length !== layout.columns) return row.forEach(({ text, place }) => this.next.add(text, place));
    const linesBefore = cells.slice(0, layout.column).join('').split('\n').length - 1;
    const lines = cells[layout.column]!.replace(/\n$/, '').split('\n');
    lines.forEach((line, index) => this.next.add(line, (row[linesBefore + index] ?? row[0]!).place));
  }
}

function layoutOf(text: string): CsvExport['layout'] {
  for (const delimiter of DELIMITERS) {
    const cells = cellsOf(text, delimiter) ?? [];
    const column = cells.findIndex((cell) => MESSAGE_COLUMN.test(cell.trim()));
    const areNames = cells.every((cell) => /^(?:[@_a-z][\w@./ -]{0,100})?$/i.test(cell.trim()));
    if (column >= 0 && cells.length > 1 && areNames) return { delimiter, column, columns: cells.length };
  }
  return undefined;
}

function cellsOf(row: string, delimiter: string): string[] | undefined {
  try {
    return parse(row, { delimiter, relax_quotes: true })[0];
  } catch {
    return undefined;
  }
}
