import * as path from 'node:path';
import * as vscode from 'vscode';
import type { LogResult } from '../../app/log-diagnosis';
import { projectOf } from '../core/find-code';
import type { Host } from '../core/host';
import { count, inert } from '../core/text';
import { diagnosticsOf } from './diagnostics';
import { chooseInput, clipboardInput, fileInput, type LogInput, selectionInput } from './input';

export function register(host: Host): void {
  const collection = host.own(vscode.languages.createDiagnosticCollection('cacheglass-logs'));
  host.own(
    vscode.window.tabGroups.onDidChangeTabs(({ closed }) => {
      for (const { input } of closed)
        if (input instanceof vscode.TabInputText && !hasTab(input.uri)) collection.delete(input.uri);
    }),
  );

  async function diagnose(input: LogInput): Promise<void> {
    const { uri, lines } = input;
    const { findings, checked, notChecked, nothingChecked } = await readWithProgress(host, input);
    const diagnostics = diagnosticsOf(uri, findings);
    // What was found outside the selected lines still holds.
    const kept = lines ? (collection.get(uri) ?? []).filter(({ range }) => !lines.contains(range.start)) : [];
    if (!nothingChecked || !lines) collection.set(uri, [...diagnostics, ...kept]);
    const [first] = diagnostics;
    const name = path.basename(uri.path);
    const scope = lines ? `the selection in ${name}` : name;
    if (nothingChecked)
      void vscode.window.showWarningMessage(
        inert([`Nothing was checked in ${scope}.`, ...notChecked].join(' ')),
      );
    else if (!first || notChecked.length > 0) {
      const outcome = first ? [] : [`Cacheglass found no fault that it knows in ${scope}.`];
      void vscode.window.showInformationMessage(inert([...outcome, ...notChecked].join(' ')));
    }
    if (!first) return;
    const read = checked.lines - (lines?.start.line ?? 0);
    vscode.window.setStatusBarMessage(
      `${count(diagnostics.length, 'finding')} in ${count(read, 'line')}`,
      5000,
    );
    const selection = new vscode.Range(first.range.start, first.range.start);
    await vscode.commands.executeCommand('vscode.open', uri, { selection, preview: false });
    await vscode.commands.executeCommand('workbench.panel.markers.view.focus');
  }

  const command = (
    id: `cacheglass.${string}`,
    input: (argument: unknown) => LogInput | Promise<LogInput>,
  ): void =>
    host.command(id, async (argument: unknown) => diagnose(await input(argument)), { untrusted: true });
  command('cacheglass.diagnoseLog', (uri) => (uri instanceof vscode.Uri ? fileInput(uri) : chooseInput()));
  command('cacheglass.diagnoseLogInClipboard', clipboardInput);
  command('cacheglass.diagnoseSelectedLog', () => {
    const editor = vscode.window.activeTextEditor;
    if (!editor || editor.selection.isEmpty) throw new Error('Select the lines of a log first.');
    return selectionInput(editor);
  });
}

function readWithProgress(host: Host, { uri, pieces }: LogInput): Thenable<LogResult> {
  const title = inert(`Reading ${path.basename(uri.path)}`);
  const location = Array.isArray(pieces)
    ? vscode.ProgressLocation.Window
    : vscode.ProgressLocation.Notification;
  return vscode.window.withProgress({ location, title, cancellable: true }, async (_progress, token) => {
    async function* untilCancelled(): AsyncGenerator<Uint8Array | string> {
      for await (const piece of pieces) {
        if (token.isCancellationRequested) throw new vscode.CancellationError();
        yield piece;
      }
    }
    const { checkLogs } = await import('../../app/log-diagnosis');
    return checkLogs([{ file: uri.fsPath, open: untilCancelled }], projectOf(host));
  });
}

function hasTab(uri: vscode.Uri): boolean {
  return vscode.window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .some(({ input }) => input instanceof vscode.TabInputText && input.uri.toString() === uri.toString());
}
