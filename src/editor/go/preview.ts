import * as path from 'node:path';
import * as vscode from 'vscode';
import { OLDEST_RUNTIME, PROBE_FOLDER } from '../../launch/go/probe-sources';
import { count, inert } from '../core/text';
import type { ProbeChanges } from './plan';

const SCHEME = 'cacheglass-preview';
const TITLE = 'Add Probe to Go Project';

/** What is left for the user to do. */
export function caveats({ module, starters, unclearDockerfiles }: ProbeChanges): string[] {
  const wiring = module.packages.includes('ctrlprobe')
    ? 'No call of NewManager was found, so you call ctrlprobe.NewManager yourself.'
    : `Without controller-runtime 0.${OLDEST_RUNTIME} or later, you register each informer yourself.`;
  const unclear = unclearDockerfiles.map((file) => vscode.workspace.asRelativePath(file)).join(', ');
  return [
    ...(starters.length > 0 ? [] : [wiring]),
    ...(unclear ? [`Check that the build in ${unclear} gets ${PROBE_FOLDER}.`] : []),
  ];
}

/** Shows the edits side by side with the files, and gives whether the user wants them. */
export async function confirm(changes: ProbeChanges): Promise<boolean> {
  const { edits, copy } = changes;
  const query = crypto.randomUUID();
  const provider = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: (uri) =>
      edits.find(({ file }) => vscode.Uri.file(file).path === uri.path)?.after,
  });
  const isPreview = ({ label }: vscode.Tab) => label.startsWith(TITLE);
  try {
    const sides = edits
      .map(({ file }) => vscode.Uri.file(file))
      .map((uri) => [uri, uri, uri.with({ scheme: SCHEME, query })]);
    if (edits.length > 0) await vscode.commands.executeCommand('vscode.changes', TITLE, sides);
    const apply = {
      label: '$(check) Apply',
      description: `edit ${count(edits.length, 'file')}, and write ${copy.length} to ${PROBE_FOLDER}`,
      detail: inert(caveats(changes).join(' ')),
    };
    const names = edits.map(({ file }) => path.basename(file)).join(', ');
    const picked = await vscode.window.showQuickPick([apply, { label: '$(close) Cancel' }], {
      placeHolder: `Add the probe${names && `, with these edits to ${names}`}?`,
      ignoreFocusOut: true,
    });
    return picked === apply;
  } finally {
    await vscode.window.tabGroups.close(
      vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs.filter(isPreview)),
    );
    provider.dispose();
  }
}
