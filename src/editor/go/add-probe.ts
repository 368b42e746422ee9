import { existsSync } from 'node:fs';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import * as path from 'node:path';
import * as vscode from 'vscode';
import { PROBE_FOLDER } from '../../launch/go/probe-sources';
import { packageFile } from '../../package-files';
import { choose } from '../core/search';
import { inert } from '../core/text';
import { readModule } from './changes';
import { type ProbeChanges, probeChanges, type ProjectFiles } from './plan';
import { caveats, confirm } from './preview';

const NOT_THE_USERS = '**/{vendor,third_party,node_modules,testdata}/**';

export async function addProbe(goMod: vscode.Uri | undefined): Promise<void> {
  const folder = await chooseModule(goMod);
  const changes = await probeChanges(folder, await filesOf(folder));
  if (!(await confirm(changes))) return;
  await apply(folder, changes);
  if (changes.starters[0]) await vscode.window.showTextDocument(vscode.Uri.file(changes.starters[0]));
  void report(folder, changes);
}

async function chooseModule(given: vscode.Uri | undefined): Promise<string> {
  const operators: string[] = [];
  for (const { fsPath } of given ? [given] : await vscode.workspace.findFiles('**/go.mod', NOT_THE_USERS))
    if (readModule(await read(fsPath))) operators.push(fsPath);
  if (operators.length === 0)
    throw new Error(
      'No go.mod in this workspace requires controller-runtime or client-go. Open the folder of a Go operator first.',
    );
  return choose(
    'Add the probe to which module?',
    operators.sort().map((file) => ({
      label: vscode.workspace.asRelativePath(file),
      icon: 'package',
      value: path.dirname(file),
    })),
  );
}

/** With unsaved work, where there is any. */
async function read(file: string): Promise<string> {
  const open = vscode.workspace.textDocuments.find(({ uri }) => uri.scheme === 'file' && uri.fsPath === file);
  return open?.getText() ?? new TextDecoder().decode(await readFile(file));
}

/** Without those of nested modules. */
async function filesOf(folder: string): Promise<ProjectFiles> {
  const find = async (pattern: string) =>
    (await vscode.workspace.findFiles(new vscode.RelativePattern(folder, pattern), NOT_THE_USERS))
      .map(({ fsPath }) => fsPath)
      .sort();
  const nested = (await find('*/**/go.mod')).map((file) => path.join(path.dirname(file), path.sep));
  const isOwn = (file: string) => !nested.some((other) => file.startsWith(other));
  const dockerfiles = await find('**/{Dockerfile*,Containerfile*,*.Dockerfile}');
  return {
    sources: (await find('**/*.go')).filter(isOwn),
    dockerfiles: dockerfiles.filter((file) => isOwn(file) && !file.endsWith('.dockerignore')),
    read,
  };
}

/** The edits go through the editor, so that unsaved work is kept and they can be undone. */
async function apply(folder: string, { edits, copy }: ProbeChanges): Promise<void> {
  const change = new vscode.WorkspaceEdit();
  const toSave: vscode.TextDocument[] = [];
  const lines = (text: string) => text.replaceAll('\r\n', '\n');
  for (const { file, before, after } of edits) {
    const document = await vscode.workspace.openTextDocument(file);
    if (lines(document.getText()) !== lines(before))
      throw new Error(`${file} is not as it was shown, so nothing was changed. Run the command again.`);
    change.replace(document.uri, new vscode.Range(0, 0, document.lineCount, 0), after);
    if (!document.isDirty) toSave.push(document);
  }
  for (const name of ['probe', 'ctrlprobe'])
    await rm(path.join(folder, PROBE_FOLDER, name), { recursive: true, force: true });
  for (const { file, after } of copy) {
    await mkdir(path.dirname(file), { recursive: true });
    await writeFile(file, after);
  }
  const applied = await vscode.workspace.applyEdit(change);
  for (const document of toSave) {
    if (!applied || !(await document.save()))
      throw new Error(
        `${document.fileName} could not be changed. Make it writable, and run the command again.`,
      );
  }
}

async function report(folder: string, changes: ProbeChanges): Promise<void> {
  const changed = changes.edits.map(({ file }) => path.relative(folder, file));
  const wired = changes.starters.length > 0;
  const sentences = [
    `Copied the probe to ${PROBE_FOLDER}${changed.length > 0 ? ` and changed ${changed.join(', ')}` : ''}.`,
    ...(existsSync(path.join(folder, 'vendor', 'modules.txt')) ? ['Run "go mod vendor".'] : []),
    ...caveats(changes),
    ...(wired ? ['It starts when CACHEGLASS_ENABLE is 1.'] : []),
  ];
  if (await vscode.window.showInformationMessage(inert(sentences.join(' ')), 'Show How'))
    await vscode.commands.executeCommand(
      'markdown.showPreview',
      vscode.Uri.file(packageFile('docs', 'go.md')),
    );
}
