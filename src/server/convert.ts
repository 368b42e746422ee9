import * as path from 'node:path';
import {
  type Diagnostic,
  DiagnosticSeverity,
  type Location as LspLocation,
  type TextEdit,
  type WorkspaceEdit,
} from 'vscode-languageserver/node';
import { URI } from 'vscode-uri';
import type { Report } from '../check/analysis';
import type { Edit, Finding } from '../model/finding';
import type { Location } from '../model/location';
import { packageFile } from '../package-files';
import { diagnosticSourceOf, diagnosticSources } from './messages';

/** Editors leave hints out of the Problems panel, so ours go in as information. */
const severities = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  hint: DiagnosticSeverity.Information,
} as const;

const fileStart = { start: { line: 0, character: 0 }, end: { line: 0, character: 0 } };

/** Undefined for a document that is not on disk, such as an old revision. */
export function fileOf(uri: string): string | undefined {
  const parsed = URI.parse(uri);
  return parsed.scheme === 'file' ? path.resolve(parsed.fsPath) : undefined;
}

export function uriOf(file: string): string {
  return URI.file(file).toString();
}

export function toLspLocation({ file, range }: Location): LspLocation {
  return { uri: uriOf(file), range };
}

export function toDiagnostic(finding: Finding): Diagnostic {
  const { rule, severity, message, location, related } = finding;
  return {
    range: location?.range ?? fileStart,
    severity: severities[severity],
    message,
    source: diagnosticSourceOf(finding),
    code: rule,
    codeDescription: { href: uriOf(packageFile('docs', 'rules', `${rule}.md`)) },
    relatedInformation: related?.map((each) => ({
      location: toLspLocation(each.location),
      message: each.message,
    })),
  };
}

export function diagnosticsByFile({ findings, skipped, configProblems }: Report): Map<string, Diagnostic[]> {
  const byFile = new Map<string, Diagnostic[]>();
  const add = (file: string, diagnostic: Diagnostic): void => {
    if (!byFile.get(file)?.push(diagnostic)) byFile.set(file, [diagnostic]);
  };
  const source = diagnosticSources.source;
  for (const finding of findings) if (finding.location) add(finding.location.file, toDiagnostic(finding));
  for (const { file, reason } of skipped)
    add(file, {
      range: fileStart,
      severity: severities.hint,
      source,
      message: `Cacheglass skipped this. ${reason}`,
    });
  for (const { location, message } of configProblems)
    add(location.file, { range: location.range, severity: severities.error, source, message });
  return byFile;
}

export function toWorkspaceEdit(edits: readonly Edit[]): WorkspaceEdit {
  const changes: Record<string, TextEdit[]> = {};
  for (const { file, range, newText } of edits) (changes[uriOf(file)] ??= []).push({ range, newText });
  return { changes };
}
