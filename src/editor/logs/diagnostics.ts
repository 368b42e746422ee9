import * as vscode from 'vscode';
import type { PlacedLogFinding } from '../../app/log-diagnosis';
import { faultsOf, severityOf } from '../../model/faults';
import { editorRange } from '../core/locations';
import { diagnosticFor } from '../language/diagnostics';

/** The Problems panel sorts by severity and then by line. So a symptom is information, and stands below its cause. */
export function diagnosticsOf(log: vscode.Uri, findings: PlacedLogFinding[]): vscode.Diagnostic[] {
  return faultsOf(findings).flatMap((fault) => {
    const { cause, symptoms } = fault;
    const origin = `Follows from ${cause.rule} on line ${cause.location.range.start.line + 1}.`;
    return [
      diagnosticOf(log, { ...cause, severity: severityOf(fault) }),
      ...symptoms.map((each) =>
        diagnosticOf(log, { ...each, severity: 'hint', message: `${origin} ${each.message}` }),
      ),
    ];
  });
}

/** A finding on its line of the log, linked to the source and to the other lines that show it. */
function diagnosticOf(log: vscode.Uri, finding: PlacedLogFinding): vscode.Diagnostic {
  const { location, related = [], code } = finding;
  const diagnostic = diagnosticFor(finding, editorRange(location.range));
  const inCode = code && new vscode.Location(vscode.Uri.file(code.file), editorRange(code.range));
  diagnostic.relatedInformation = [
    ...(inCode ? [{ location: inCode, message: 'The code concerned.' }] : []),
    ...related.map((each) => ({
      location: new vscode.Location(log, editorRange(each.location.range)),
      message: each.message,
    })),
  ];
  return diagnostic;
}
