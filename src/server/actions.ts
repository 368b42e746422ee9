import { type CodeAction, CodeActionKind } from 'vscode-languageserver/node';
import type { Analysis } from '../check/analysis';
import { overlaps } from '../check/ranges';
import type { Edit, Finding } from '../model/finding';
import type { Location } from '../model/location';
import { toDiagnostic, toWorkspaceEdit } from './convert';

/** The fixes for the findings that touch a selection, and after them the comments that would silence each. */
export async function codeActions(
  analysis: Analysis,
  findings: readonly Finding[],
  selection: Location,
): Promise<CodeAction[]> {
  const touched = await analysis.checkFixes(
    findings.filter(({ location }) => location && overlaps(location, selection)),
  );
  const fixes = touched.flatMap((finding) =>
    (finding.fixes ?? []).map(({ title, edits }, index) => ({
      ...action(finding, title, edits),
      isPreferred: index === 0,
    })),
  );
  const suppressions = touched.flatMap((finding) => {
    const edit = analysis.suppression(finding);
    return edit ? action(finding, `Suppress ${finding.rule} on this line`, [edit]) : [];
  });
  const distinct = new Map([...fixes, ...suppressions].map((each) => [JSON.stringify(each.edit), each]));
  return [...distinct.values()];
}

function action(finding: Finding, title: string, edits: Edit[]): CodeAction {
  return {
    title,
    kind: CodeActionKind.QuickFix,
    diagnostics: [toDiagnostic(finding)],
    edit: toWorkspaceEdit(edits),
  };
}
