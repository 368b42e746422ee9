import * as vscode from 'vscode';
import type { Internals } from '../../src/extension';

/** The window's folder. It starts empty; a test writes into a folder of its own there, and removes it after. */
export const workspace = vscode.workspace.workspaceFolders![0]!.uri.fsPath;

/** Activates the built extension. Tests load their own copy of `src`, so `instanceof` does not work across. */
export async function extension(): Promise<Internals> {
  return vscode.extensions.getExtension<Internals>('cacheglass.cacheglass')!.activate();
}
