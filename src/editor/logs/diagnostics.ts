import * as vscode from 'vscode';
import type { Severity } from '../../model/finding';
import { packageFile } from '../../package-files';
import type { LogFinding } from '../../rules/engine/log';
import { locateSubject } from '../core/find-code';
import type { Host } from '../core/host';
import { editorRange } from '../core/locations';

const severities: Record<Severity, vscode.DiagnosticSeverity> = {
  error: vscode.DiagnosticSeverity.Error,
  warning: vscode.DiagnosticSeverity.Warning,
  hint: vscode.DiagnosticSeverity.Information,
};

/** A finding on its line of the log, linked to the other lines that show it and to the source. */
export async function diagnosticOf(
  host: Host,
  log: vscode.Uri,
  finding: LogFinding,
): Promise<vscode.Diagnostic> {
  const { rule, severity, message, location, related = [], subject } = finding;
  const diagnostic = new vscode.Diagnostic(editorRange(location.range), message, severities[severity]);
  diagnostic.source = 'cacheglass';
  diagnostic.code = { value: rule, target: vscode.Uri.file(packageFile('docs', 'rules', `${rule}.md`)) };
  diagnostic.relatedInformation = related.map((each) => ({
    location: new vscode.Location(log, editorRange(each.location.range)),
    message: each.message,
  }));
  const source = (subject?.code ?? subject?.kind) && (await locateSubject(host, subject));
  if (source) {
    const place = new vscode.Location(vscode.Uri.file(source.file), editorRange(source.range));
    diagnostic.relatedInformation.unshift({ location: place, message: 'The code concerned.' });
  }
  return diagnostic;
}
