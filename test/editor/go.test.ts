import assert from 'node:assert/strict';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import * as path from 'node:path';
import * as vscode from 'vscode';
import { eventually } from '../bed/eventually';
import { goProject } from '../bed/go-projects';
import { writeTree } from '../bed/projects';
import { extension, workspace } from './support';

describe('a Go project in the editor', () => {
  const folder = path.join(workspace, 'go-operator');
  const read = (file: string) => readFileSync(path.join(folder, file), 'utf8');

  before(async () => {
    await extension();
    writeTree(
      goProject({ reconcile: 'r.List(ctx, &corev1.PodList{}, client.MatchingFields{"spec.nodeName": "a"})' }),
      folder,
    );
  });

  after(async () => {
    await vscode.commands.executeCommand('workbench.action.closeAllEditors');
    rmSync(folder, { recursive: true });
  });

  it('gets the probe from one command, and its diagnostics as before', async () => {
    await vscode.commands.executeCommand(
      'cacheglass.addGoProbe',
      vscode.Uri.file(path.join(folder, 'go.mod')),
    );
    assert.match(read('main.go'), /"cacheglass\.internal\/ctrlprobe"[^]*ctrlprobe\.NewManager\(/);
    assert.match(read('go.mod'), /=> \.\/third_party\/cacheglass\/probe/);
    const copied = (file: string) => existsSync(path.join(folder, 'third_party', 'cacheglass', file));
    assert.deepEqual(['probe/go.mod', 'ctrlprobe/manager.go', 'probe/probe_test.go'].map(copied), [
      true,
      true,
      false,
    ]);
    await eventually(() => {
      const diagnostics = vscode.languages.getDiagnostics(vscode.Uri.file(path.join(folder, 'main.go')));
      assert.match(diagnostics.map(({ message }) => message).join(), /No index named "spec\.nodeName"/);
    });
  });
});
