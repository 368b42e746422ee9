import * as vscode from 'vscode';
import type { PlacedLogFinding } from '../../app/log-diagnosis';
import { editorRange } from '../core/locations';
import { diagnosticFor } from '../language/diagnostics';

/** A finding on its line of the log, linked to the source and to the other lines that show it. */
export function diagnosticOf(log: vscode.Uri, finding: PlacedLogFinding): vscode.Diagnostic {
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
