import { createReadStream } from 'node:fs';
import * as vscode from 'vscode';
import { choose } from '../core/search';

export const LOG_LANGUAGE = 'operator-log';

/** Text to diagnose, and the document in which its findings are shown. */
export interface LogInput {
  uri: vscode.Uri;
  pieces: AsyncIterable<Uint8Array> | string[];
  /** Set when they are only these lines of the document. */
  lines?: vscode.Range;
}

export async function chooseInput(): Promise<LogInput> {
  const editor = vscode.window.activeTextEditor;
  // A selection within one line is a word that was searched for or clicked, rather than a log.
  if (editor && !editor.selection.isSingleLine) return selectionInput(editor);
  // The tab knows of a file that is too large for extensions to be given an editor.
  const tab = vscode.window.tabGroups.activeTabGroup.activeTab;
  const uri = editor?.document.uri ?? (tab?.input instanceof vscode.TabInputText ? tab.input.uri : undefined);
  const read = await choose<() => LogInput | Promise<LogInput>>('Diagnose Log', [
    ...(uri
      ? [{ label: 'This file', description: tab?.label, icon: 'file', value: () => fileInput(uri) }]
      : []),
    { label: 'The clipboard', icon: 'clippy', value: clipboardInput },
    { label: 'Choose a file…', icon: 'folder-opened', value: browse },
  ]);
  return read();
}

/** A saved file is streamed from the disk, whatever its size. */
export async function fileInput(uri: vscode.Uri): Promise<LogInput> {
  const isOpen = vscode.workspace.textDocuments.some(
    (document) => document.uri.toString() === uri.toString(),
  );
  if (uri.scheme === 'file' && !isOpen) return { uri, pieces: createReadStream(uri.fsPath) };
  return { uri, pieces: [(await vscode.workspace.openTextDocument(uri)).getText()] };
}

export function selectionInput({ document, selection: { start, end } }: vscode.TextEditor): LogInput {
  const last = end.character === 0 && end.line > start.line ? end.line - 1 : end.line;
  const lines = new vscode.Range(start.line, 0, last, Number.MAX_SAFE_INTEGER);
  // Empty lines stand in for what comes before, so that findings get the document's line numbers.
  return { uri: document.uri, pieces: ['\n'.repeat(start.line), document.getText(lines)], lines };
}

export async function clipboardInput(): Promise<LogInput> {
  const content = await vscode.env.clipboard.readText();
  if (!content.trim()) throw new Error('The clipboard has no text. Copy a log first.');
  const document = await vscode.workspace.openTextDocument({ language: LOG_LANGUAGE, content });
  await vscode.window.showTextDocument(document);
  return { uri: document.uri, pieces: [document.getText()] };
}

async function browse(): Promise<LogInput> {
  const [uri] = (await vscode.window.showOpenDialog({ title: 'Diagnose Log' })) ?? [];
  if (!uri) throw new vscode.CancellationError();
  return fileInput(uri);
}
