import * as vscode from 'vscode';
import { messageOf } from '../../model/errors';
import type { Subject } from '../../model/finding';
import type { Location } from '../../model/location';
import type { CodeRef } from '../../protocol/common';
import type { Host } from './host';

/** The declaration of something in a running operator, if its source is in the workspace. */
export async function locateSubject(host: Host, subject: Subject): Promise<Location | undefined> {
  const located = await host.sourceCode.current?.locate(subject).catch((error: unknown) => {
    host.log.warn(`The source could not be searched: ${messageOf(error)}`);
    return undefined;
  });
  return located ?? (await findCode(subject.code)) ?? findCode(subject.controllerCode);
}

/** Finds code by the name of its file, which also works for classes that are no part of the wiring. */
export async function findCode(code: CodeRef | undefined): Promise<Location | undefined> {
  const ending = code && fileEnding(code);
  // The name comes from the operator, and must not be read as a pattern.
  if (!ending || /[*?[\]{}]/.test(ending)) return undefined;
  const [uri] = await vscode.workspace.findFiles(`**/${ending}`, '**/{target,build,node_modules}/**', 1);
  if (!uri) return undefined;
  const line = code.line ? code.line - 1 : await declarationLine(uri, code);
  const start = { line: Math.max(0, line), character: 0 };
  return { file: uri.fsPath, range: { start, end: start } };
}

function fileEnding({ className, file }: CodeRef): string | undefined {
  if (file?.endsWith('.go')) return file.split(/[/\\]/).slice(-2).join('/');
  const path = className?.replace(/(\$|_Subclass$|_ClientProxy$).*/, '').replaceAll('.', '/');
  return path && (file ? path.replace(/[^/]*$/, () => file) : `${path}.java`);
}

async function declarationLine(uri: vscode.Uri, { className = '' }: CodeRef): Promise<number> {
  const name = className
    .replace(/\$\$.*/, '')
    .split(/[.$]/)
    .at(-1);
  const lines = (await vscode.workspace.openTextDocument(uri)).getText().split('\n');
  return lines.findIndex((line) => /\b(?:class|record|enum)\s+(\w+)/.exec(line)?.[1] === name);
}
