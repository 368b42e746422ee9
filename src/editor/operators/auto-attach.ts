import * as vscode from 'vscode';
import { messageOf } from '../../model/errors';
import { attachAndReveal } from '../core/attach';
import type { Host } from '../core/host';
import { live } from '../core/on-demand';

const POLL_MS = 1500;

/** While the setting is on, attaches to each operator that starts in a folder of the workspace. */
export class AutoAttach implements vscode.Disposable {
  /** Each start is tried once. */
  private readonly tried = new Set<string>();
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly host: Host) {
    host.own(vscode.workspace.onDidChangeConfiguration(() => this.configure()));
    host.own(vscode.workspace.onDidGrantWorkspaceTrust(() => this.configure()));
    this.configure();
  }

  dispose(): void {
    clearInterval(this.timer);
  }

  private configure(): void {
    clearInterval(this.timer);
    if (vscode.workspace.isTrusted && vscode.workspace.getConfiguration('cacheglass').get('autoAttach'))
      this.timer = setInterval(() => void this.poll(), POLL_MS);
  }

  private async poll(): Promise<void> {
    const { announcements, localTarget } = await live();
    const { sessions } = this.host;
    for (const announcement of await announcements()) {
      const { instance, name, cwd } = announcement;
      if (this.tried.has(instance) || sessions.hasReached(instance)) continue;
      if (!cwd || !vscode.workspace.getWorkspaceFolder(vscode.Uri.file(cwd))) continue;
      // A session that lost its operator follows the restart by itself.
      if (
        sessions.running.some(({ id, status }) => id.startsWith(`local:${name}:`) && status.kind !== 'live')
      )
        continue;
      this.tried.add(instance);
      await attachAndReveal(this.host, localTarget(announcement)).catch((error: unknown) =>
        this.host.log.warn(messageOf(error)),
      );
    }
  }
}
