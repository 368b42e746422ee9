import * as vscode from 'vscode';
import type { Finding } from '../../model/finding';
import { diagnosticSourceOf } from '../../server/messages';
import { ruleCode } from './rule-pages';

const severities = {
  error: vscode.DiagnosticSeverity.Error,
  warning: vscode.DiagnosticSeverity.Warning,
  hint: vscode.DiagnosticSeverity.Information,
} as const;

/** For a finding that the language server does not show, since it is on no line of source. */
export function diagnosticFor(finding: Finding, range: vscode.Range): vscode.Diagnostic {
  const { rule, severity, message } = finding;
  const diagnostic = new vscode.Diagnostic(range, message, severities[severity]);
  return Object.assign(diagnostic, { source: diagnosticSourceOf(finding), code: ruleCode(rule) });
}
