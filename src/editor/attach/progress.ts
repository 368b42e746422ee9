import * as vscode from 'vscode';
import { inert } from '../core/text';

/** As a notification, because loading an agent or reaching a cluster can take many seconds. */
export async function withProgress<T>(title: string, work: () => Promise<T>): Promise<T> {
  const options = { location: vscode.ProgressLocation.Notification, title: inert(title) };
  return vscode.window.withProgress(options, work);
}
