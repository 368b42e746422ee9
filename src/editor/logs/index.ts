import * as path from 'node:path';
import * as vscode from 'vscode';
import type { LogDiagnosis } from '../../rules/engine/log';
import type { Host } from '../core/host';
import { count, inert } from '../core/text';
import { diagnosticOf } from './diagnostics';
import { chooseInput, clipboardInput, fileInput, type LogInput, selectionInput } from './input';

const logRules = () => import('../../rules/engine/log');

export function register(host: Host): void {
  const collection = host.own(vscode.languages.createDiagnosticCollection('cacheglass-logs'));
  host.own(
    vscode.window.tabGroups.onDidChangeTabs(({ closed }) => {
      for (const { input } of closed)
        if (input instanceof vscode.TabInputText && !hasTab(input.uri)) collection.delete(input.uri);
    }),
  );

  async function diagnose(input: LogInput): Promise<void> {
    const { uri } = input;
    const diagnosis = await readWithProgress(input);
    const diagnostics = await Promise.all(
      diagnosis.findings.map((finding) => diagnosticOf(host, uri, finding)),
    );
    collection.set(uri, diagnostics);
    const [first] = diagnostics;
    const caveats = (await logRules()).caveatsOf(diagnosis);
    if (!first) caveats.unshift(`Cacheglass found no fault that it knows in ${path.basename(uri.path)}.`);
    if (caveats.length) void vscode.window.showInformationMessage(inert(caveats.join(' ')));
    if (!first) return;
    vscode.window.setStatusBarMessage(
      `${count(diagnostics.length, 'finding')} in ${count(diagnosis.lines, 'line')}`,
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

function readWithProgress({ uri, pieces }: LogInput): Thenable<LogDiagnosis> {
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
    return (await logRules()).diagnoseLog(untilCancelled(), uri.fsPath);
  });
}

function hasTab(uri: vscode.Uri): boolean {
  return vscode.window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .some(({ input }) => input instanceof vscode.TabInputText && input.uri.toString() === uri.toString());
}
