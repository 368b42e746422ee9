import { cp, readFile } from 'node:fs/promises';
import * as path from 'node:path';
import * as vscode from 'vscode';
import { packageFile } from '../../package-files';
import type { Host } from '../core/host';
import { choose } from '../core/search';
import { inert } from '../core/text';
import {
  changeDockerfile,
  changeDockerignore,
  changeGoMod,
  changeSource,
  modulesFor,
  PROBE_FOLDER,
  type ProbeModule,
} from './changes';

const NOT_THE_USERS = '**/{vendor,third_party,node_modules,testdata}/**';

interface GoProject {
  folder: string;
  modules: ProbeModule[];
}

export function register(host: Host): void {
  host.command('cacheglass.addGoProbe', async (goMod?: vscode.Uri) => {
    const { folder, modules } = await chooseProject(goMod);
    for (const name of modules) {
      await cp(packageFile('probes', 'go', name), path.join(folder, PROBE_FOLDER, name), {
        recursive: true,
        filter: (file) => !file.endsWith('_test.go'),
      });
    }
    const starters = modules.includes('ctrlprobe') ? await filesThatMakeManagers(folder) : [];
    const changes: [string, (text: string) => string][] = [
      [path.join(folder, 'go.mod'), (text) => changeGoMod(text, modules)],
      [path.join(folder, 'Dockerfile'), changeDockerfile],
      [path.join(folder, '.dockerignore'), changeDockerignore],
      ...starters.map((file): (typeof changes)[number] => [file, changeSource]),
    ];
    const changed: string[] = [];
    for (const [file, change] of changes)
      if (await edit(file, change)) changed.push(path.relative(folder, file));
    if (starters[0]) await vscode.window.showTextDocument(vscode.Uri.file(starters[0]));
    const vendored = await exists(path.join(folder, 'vendor', 'modules.txt'));
    void report(changed, starters.length > 0, vendored, modules);
  });
}

async function chooseProject(given: vscode.Uri | undefined): Promise<GoProject> {
  const files =
    given instanceof vscode.Uri ? [given] : await vscode.workspace.findFiles('**/go.mod', NOT_THE_USERS);
  const projects = await Promise.all(
    files.map(async ({ fsPath }) => ({
      folder: path.dirname(fsPath),
      modules: modulesFor(await readFile(fsPath, 'utf8')),
    })),
  );
  const operators = projects
    .filter(({ modules }) => modules.length > 0)
    .sort((a, b) => a.folder.localeCompare(b.folder));
  if (operators.length === 0)
    throw new Error(
      'No go.mod in this workspace requires controller-runtime or client-go. Open the folder of a Go operator first.',
    );
  return choose(
    'Add the probe to which module?',
    operators.map((value) => ({
      label: vscode.workspace.asRelativePath(path.join(value.folder, 'go.mod')),
      icon: 'package',
      value,
    })),
  );
}

/** Those that have the probe already are among them. Tests and nested modules are not. */
async function filesThatMakeManagers(folder: string): Promise<string[]> {
  const find = async (pattern: string) =>
    (await vscode.workspace.findFiles(new vscode.RelativePattern(folder, pattern), NOT_THE_USERS)).map(
      ({ fsPath }) => fsPath,
    );
  const nested = (await find('*/**/go.mod')).map((file) => path.join(path.dirname(file), path.sep));
  const found: string[] = [];
  for (const file of (await find('**/*.go')).sort()) {
    if (file.endsWith('_test.go') || nested.some((other) => file.startsWith(other))) continue;
    if (changeSource(await readFile(file, 'utf8')).includes('ctrlprobe.NewManager')) found.push(file);
  }
  return found;
}

function exists(file: string): Thenable<boolean> {
  return vscode.workspace.fs.stat(vscode.Uri.file(file)).then(
    () => true,
    () => false,
  );
}

/** Goes through the editor, so that unsaved work is kept and the change can be undone. Gives whether it changed. */
async function edit(file: string, change: (text: string) => string): Promise<boolean> {
  if (!(await exists(file))) return false;
  const document = await vscode.workspace.openTextDocument(file);
  const [before, wasDirty] = [document.getText(), document.isDirty];
  const after = change(before);
  if (after === before) return false;
  const edits = new vscode.WorkspaceEdit();
  edits.replace(
    document.uri,
    new vscode.Range(document.positionAt(0), document.positionAt(before.length)),
    after,
  );
  if (!(await vscode.workspace.applyEdit(edits)) || (!wasDirty && !(await document.save())))
    throw new Error(`${file} could not be changed. Make it writable, and run the command again.`);
  return true;
}

async function report(
  changed: string[],
  enabled: boolean,
  vendored: boolean,
  modules: ProbeModule[],
): Promise<void> {
  const next = enabled
    ? 'Start the operator in an Operator Terminal, or with CACHEGLASS_ENABLE=1.'
    : modules.includes('ctrlprobe')
      ? 'Now call ctrlprobe.NewManager where the manager is made.'
      : 'Without controller-runtime 0.21 or later, you register each informer yourself.';
  const sentences = [
    `Copied the probe to ${PROBE_FOLDER}${changed.length > 0 ? ` and changed ${changed.join(', ')}` : ''}.`,
    ...(vendored ? ['Run "go mod vendor".'] : []),
    next,
  ];
  const action = enabled ? 'Open Operator Terminal' : 'Show How';
  if (!(await vscode.window.showInformationMessage(inert(sentences.join(' ')), action))) return;
  if (enabled) await vscode.commands.executeCommand('cacheglass.openOperatorTerminal');
  else
    await vscode.commands.executeCommand(
      'markdown.showPreview',
      vscode.Uri.file(packageFile('docs', 'go.md')),
    );
}
