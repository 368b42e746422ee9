import * as path from 'node:path';
import type { Finding, Severity } from '../model/finding';
import type { Location } from '../model/location';

export type FindingsFormat = 'text' | 'json';

/** Prints findings, and sets the exit code. `extra` adds members to the JSON. */
export function printFindings(
  findings: readonly Finding[],
  format: FindingsFormat,
  extra: object = {},
): void {
  const output =
    format === 'json'
      ? JSON.stringify({ findings: findings.map(findingToJson), ...extra }, null, 2)
      : formatFindings(findings);
  process.stdout.write(`${harmless(output)}\n`);
  process.exitCode = exitCodeOf(findings);
}

/** Hints do not fail a build. */
export function exitCodeOf(findings: readonly Finding[]): 0 | 1 {
  return findings.some((finding) => finding.severity !== 'hint') ? 1 : 0;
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

/** Each finding as `file:line:column: severity: message [rule]`, then a count. */
export function formatFindings(findings: readonly Finding[]): string {
  return [...findings.map(formatFinding), summarize(findings)].join('\n\n');
}

export function formatFinding({
  rule,
  severity,
  message,
  location,
  related,
  fixes,
  causedBy,
}: Finding): string {
  const lines = [
    `${location ? `${formatPlace(location)}: ` : ''}${severity}: ${message} [${rule}]`,
    ...(related ?? []).map((each) => `${formatPlace(each.location)}: ${each.message}`),
    ...(causedBy ? [`Caused by: ${causedBy}`] : []),
    ...(fixes ?? []).map((fix) => `Fix: ${fix.title}`),
  ];
  // Indenting every further line also keeps a line break in a message from passing for a finding of its own.
  return harmless(lines.join('\n')).replaceAll('\n', '\n  ');
}

export function findingToJson(finding: Finding): object {
  const { rule, severity, message, evidence, location, related, fixes, subject, causedBy } = finding;
  return {
    rule,
    severity,
    message,
    ...(location && placeToJson(location)),
    evidence,
    causedBy,
    subject,
    related: related?.map((each) => ({ message: each.message, ...placeToJson(each.location) })),
    fixes: fixes?.map(({ title, edits }) => ({
      title,
      edits: edits.map((edit) => ({ ...placeToJson(edit), newText: edit.newText })),
    })),
  };
}

/** Relative to the working folder when the file is inside it, and with forward slashes. */
export function displayPath(file: string): string {
  const relative = path.relative(process.cwd(), file);
  const outside = relative.split(path.sep)[0] === '..';
  return (outside ? file : relative || '.').replaceAll(path.sep, '/');
}

export function placeToJson({ file, range: { start, end } }: Location): object {
  return {
    file: displayPath(file),
    line: start.line + 1,
    column: start.character + 1,
    endLine: end.line + 1,
    endColumn: end.character + 1,
  };
}

export function formatPlace({ file, range: { start } }: Location): string {
  return `${displayPath(file)}:${start.line + 1}:${start.character + 1}`;
}

function summarize(findings: readonly Finding[]): string {
  const severities: Severity[] = ['error', 'warning', 'hint'];
  const counts = severities.flatMap((severity) => {
    const count = findings.filter((finding) => finding.severity === severity).length;
    return count ? [`${count} ${severity}${count > 1 ? 's' : ''}`] : [];
  });
  return `${counts.join(', ') || 'No findings'}.`;
}
