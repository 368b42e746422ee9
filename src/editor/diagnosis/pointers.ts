import * as path from 'node:path';
import * as vscode from 'vscode';
import type { Finding, RuleId } from '../../model/finding';
import type { Location } from '../../model/location';
import type { Host } from '../core/host';
import { showLocation } from '../core/locations';
import { oneLine } from '../core/text';
import type { Line, Link } from './report';
import type { ReportPanel } from './report-panel';

export interface Reporting {
  host: Host;
  panel: ReportPanel;
}

/** The line of code that a statement is about, and the page of its rule. */
export async function pointers(
  reporting: Reporting,
  { location, rule }: { location?: Location; rule?: RuleId },
): Promise<Pick<Line, 'excerpt' | 'links'>> {
  const links = [...(location ? [locationLink(reporting, location)] : []), ...(rule ? [ruleLink(rule)] : [])];
  return { links, excerpt: location && (await lineAt(location)) };
}

export function locationLink({ panel }: Reporting, location: Location): Link {
  return {
    label: `${path.basename(location.file)}:${location.range.start.line + 1}`,
    follow: () => showLocation(location, panel.otherColumn),
  };
}

export async function findingLine(reporting: Reporting, finding: Finding): Promise<Line> {
  const status = ({ error: 'broken', warning: 'warning', hint: 'note' } as const)[finding.severity];
  return { status, text: finding.message, ...(await pointers(reporting, finding)) };
}

function ruleLink(rule: RuleId): Link {
  return {
    label: `About ${rule}`,
    follow: () => vscode.commands.executeCommand('cacheglass.openRulePage', rule),
  };
}

function lineAt({ file, range }: Location): Thenable<string | undefined> {
  return vscode.workspace.openTextDocument(vscode.Uri.file(file)).then(
    (document) => oneLine(document.lineAt(Math.min(range.start.line, document.lineCount - 1)).text),
    () => undefined,
  );
}
