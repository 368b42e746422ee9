import { Option } from 'commander';
import { harmless } from './findings';

export type Format = 'text' | 'json';

export function formatOption(): Option {
  return new Option('--format <format>', 'what to print').choices(['text', 'json']).default('text');
}

export function print(text: string): void {
  process.stdout.write(`${harmless(text)}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2));
}

/** Says something beside the result, where a pipe does not take it. */
export function remark(text: string): void {
  process.stderr.write(`${harmless(text)}\n`);
}

/** Lines up the columns. */
export function table(rows: (string | number | undefined)[][], indent = ''): string {
  const cells = rows.map((row) => row.map((cell) => harmless(String(cell ?? '-')).replace(/\s/g, ' ')));
  const widths = (cells[0] ?? []).map((_, column) =>
    cells.reduce((width, row) => Math.max(width, row[column]?.length ?? 0), 0),
  );
  return cells
    .map(
      (row) =>
        indent +
        row
          .map((cell, column) => cell.padEnd(widths[column]!))
          .join('   ')
          .trimEnd(),
    )
    .join('\n');
}
