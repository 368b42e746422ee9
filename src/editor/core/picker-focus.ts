import * as vscode from 'vscode';

/** Sooner than someone reads a picker and dismisses it. */
const GRACE_MS = 500;

/**
 * When the palette closes over a webview, VS Code gives the webview its focus back a moment later. On a busy machine
 * that comes after the command's own picker has opened, and hides it. Such a picker is shown again, once.
 */
export function showPicker(picker: vscode.QuickPick<vscode.QuickPickItem>, onDismissed: () => void): void {
  const overWebview =
    vscode.window.tabGroups.activeTabGroup.activeTab?.input instanceof vscode.TabInputWebview;
  let graceUntil = overWebview ? Date.now() + GRACE_MS : 0;
  picker.onDidHide(() => {
    if (Date.now() >= graceUntil) return onDismissed();
    graceUntil = 0;
    picker.show();
  });
  picker.show();
}
