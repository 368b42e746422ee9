import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { extension } from './support';

describe('The manifest', () => {
  it('declares only commands that exist', async () => {
    await extension();
    const { contributes } = vscode.extensions.getExtension('cacheglass.cacheglass')!.packageJSON;
    const registered = await vscode.commands.getCommands();
    const missing = contributes.commands.filter(({ command }) => !registered.includes(command));
    assert.deepEqual(missing, []);
  });
});
