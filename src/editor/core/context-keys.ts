// What the `when` clauses of the palette and the menus go by. No key is set before the extension is active, so one
// that hides a way in is a negative.
import * as vscode from 'vscode';
import type { Status } from '../../live/session';
import type { Host } from './host';

const published = new Map<string, boolean>();

/** Each name gets the prefix `cacheglass.`. */
export function setContext(keys: Record<string, boolean>): void {
  for (const [key, value] of Object.entries(keys)) {
    if (published.get(key) !== value)
      void vscode.commands.executeCommand('setContext', `cacheglass.${key}`, value);
    published.set(key, value);
  }
}

export function register(host: Host): void {
  const { sessions } = host;
  const describeSessions = (): void => {
    const { all } = sessions;
    const has = (kind: Status['kind']): boolean => all.some(({ status }) => status.kind === kind);
    setContext({
      attached: all.length > 0,
      running: sessions.running.length > 0,
      recording: has('recording'),
      live: has('live'),
      paused: has('paused'),
      workflows: all.some(({ state }) => state.controllers.some(({ workflows }) => workflows?.length)),
    });
  };
  for (const event of [sessions.onDidAdd, sessions.onDidRemove, sessions.onDidChange])
    event(describeSessions);

  for (const [key, pattern] of [
    ['noJava', '**/*.java'],
    ['noGo', '**/go.mod'],
  ] as const) {
    const search = async (): Promise<void> =>
      setContext({ [key]: (await vscode.workspace.findFiles(pattern, undefined, 1)).length === 0 });
    const watcher = host.own(vscode.workspace.createFileSystemWatcher(pattern, false, true, true));
    watcher.onDidCreate(() => setContext({ [key]: false }));
    host.own(vscode.workspace.onDidChangeWorkspaceFolders(search));
    void search();
  }
}
