import * as vscode from 'vscode';
import type { Location, Range } from '../../model/location';

export function editorRange({ start, end }: Range): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}

export async function showLocation({ file, range }: Location, viewColumn?: vscode.ViewColumn): Promise<void> {
  await vscode.window.showTextDocument(vscode.Uri.file(file), { selection: editorRange(range), viewColumn });
}
