import * as path from 'node:path';
import type { Finding, Fix } from '../model/finding';
import type { Gap } from '../model/wiring';

/** What the source gives, before a fix or after it. */
export interface Outcome {
  findings: readonly Finding[];
  gaps: readonly Gap[];
}

/** Whether a fix brought a finding or a syntax error that was not there. Edits move lines and change wording. */
export function isWorse(before: Outcome, after: Outcome): boolean {
  const left = keysOf(before);
  return keysOf(after).some((key) => {
    const index = left.indexOf(key);
    if (index >= 0) left.splice(index, 1);
    return index < 0;
  });
}

/** Whole lines of comment, such as an RBAC marker, leave the code as it is. */
export function addsOnlyComments({ edits }: Fix): boolean {
  return edits.every(
    ({ range: { start, end }, newText }) =>
      start.line === end.line && end.character === 0 && /^\/\/.*\r?\n$/.test(newText),
  );
}

/** The fix, with a title that names each file that it edits other than the finding's own. */
export function titled(fix: Fix, { location }: Finding): Fix {
  const files = new Set(fix.edits.map(({ file }) => file));
  const editsOwn = location !== undefined && files.delete(location.file);
  if (files.size === 0) return fix;
  const nameOf = (file: string): string =>
    location && path.basename(location.file) === path.basename(file)
      ? path.relative(path.dirname(location.file), file)
      : path.basename(file);
  const names = [...files].map(nameOf).join(', ');
  return { ...fix, title: `${fix.title} (${editsOwn ? 'also edits' : 'edits'} ${names})` };
}

function keysOf({ findings, gaps }: Outcome): string[] {
  return [
    ...findings.map(({ rule, location, subject }) =>
      JSON.stringify([rule, location?.file, subject?.controllerCode, subject?.kind]),
    ),
    ...new Set(gaps.map(({ cause, location }) => JSON.stringify([cause, location?.file]))),
  ];
}
