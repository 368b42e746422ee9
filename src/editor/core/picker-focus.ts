import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';

/** Half a second, which is sooner than someone reads a picker and dismisses it. */
const GRACE = { rounds: 10, roundMs: 50 };

/**
 * When the palette closes over a webview, VS Code gives the webview its focus back a moment later. On a busy machine
 * that comes after the command's own picker has opened, and hides it. Such a picker is shown again.
 */
export function showPicker(picker: vscode.QuickPick<vscode.QuickPickItem>, onDismissed: () => void): void {
  let isInGrace = vscode.window.tabGroups.activeTabGroup.activeTab?.input instanceof vscode.TabInputWebview;
  picker.onDidHide(() => (isInGrace ? picker.show() : onDismissed()));
  picker.show();
  if (isInGrace) void grace().finally(() => (isInGrace = false));
}

/** Each round waits for an answer from the window, so the time in which either side stands still does not count. */
async function grace(): Promise<void> {
  for (let round = 0; round < GRACE.rounds; round++) {
    await vscode.commands.executeCommand('noop');
    await sleep(GRACE.roundMs);
  }
}
