import * as vscode from 'vscode';
import type { Finding } from '../../model/finding';
import type { Host } from '../core/host';
import type { LanguageServer } from './language-server';

/** How long a new fault waits for its line and level. A language server that is slow must not hide it for longer. */
const PATIENCE_MS = 3000;

/** Has the server place each operator's findings, whenever they or the source change. */
export function keepFindingsPlaced({ findings, sessions }: Host, server: LanguageServer): vscode.Disposable {
  /** By owner: the level that each rule last had, for while the server does not answer. */
  const levels = new Map<string, Map<string, Finding['severity'] | undefined>>();

  async function place(owner: string): Promise<void> {
    const found = findings.of(owner);
    const isRecording = sessions.get(owner)?.status.kind === 'recording';
    const told = isRecording ? found.map((finding) => ({ ...finding, recorded: true })) : found;
    const show = (shown: readonly Finding[]): void => {
      if (findings.of(owner) === found) findings.setShown(owner, shown);
    };
    const showUnplaced = (): void => {
      const known = levels.get(owner);
      show(
        told.flatMap((finding) => {
          const severity = known?.has(finding.rule) ? known.get(finding.rule) : finding.severity;
          return severity ? { ...finding, severity } : [];
        }),
      );
    };
    const impatience = setTimeout(showUnplaced, PATIENCE_MS);
    try {
      const placed = await server.publish(owner, told);
      const levelOf = (id: string) => placed.find(({ rule }) => rule === id)?.severity;
      if (found.length === 0) levels.delete(owner);
      else levels.set(owner, new Map(found.map(({ rule }) => [rule, levelOf(rule)])));
      show(placed);
    } catch {
      // The server has told the user why it is down.
      showUnplaced();
    } finally {
      clearTimeout(impatience);
    }
  }

  const placeAll = (): void => findings.owners.forEach((owner) => void place(owner));
  return vscode.Disposable.from(
    findings.onDidFind(place),
    server.onDidChangeWiring(placeAll),
    server.onDidStop(placeAll),
  );
}
