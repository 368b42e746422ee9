export const exitCodes = { clean: 0, faulty: 1, couldNotRun: 2 } as const;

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

/** Keeps a line break in outside text from passing for a line of ours. */
export function singleLine(text: string): string {
  return text.replace(/[\t\n]/g, ' ');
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

/**
 * Writes control and text-direction characters as `\uXXXX`, so that text from a cluster, log or file cannot
 * drive the terminal. Tabs and line feeds stay. Applied to JSON, it leaves the value the same.
 */
export function harmless(text: string): string {
  return text.replace(
    /(?![\t\n])[\p{Cc}\p{Bidi_Control}]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
