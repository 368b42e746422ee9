import * as vscode from 'vscode';
import { messageOf } from '../../model/errors';
import { attachAndReveal } from '../core/attach';
import type { Host } from '../core/host';
import { live } from '../core/on-demand';

const POLL_MS = 1500;

/** While the setting is on, attaches to each operator that starts in a folder of the workspace. */
export class AutoAttach implements vscode.Disposable {
  /** Each start is tried once, so that a detach lasts. */
  private readonly seen = new Set<string>();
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
    for (const announcement of await announcements()) {
      const { instance, name, cwd } = announcement;
      if (this.seen.has(instance) || !cwd || !vscode.workspace.getWorkspaceFolder(vscode.Uri.file(cwd)))
        continue;
      const sessions = this.host.sessions.all.filter(({ status }) => status.kind !== 'recording');
      const attached = sessions.some(({ info }) => info.instance === instance);
      // A session that lost its operator follows the restart by itself.
      if (
        !attached &&
        sessions.some(({ id, status }) => id.startsWith(`local:${name}:`) && status.kind !== 'live')
      )
        continue;
      this.seen.add(instance);
      if (attached) continue;
      await attachAndReveal(this.host, localTarget(announcement)).catch((error: unknown) =>
        this.host.log.warn(messageOf(error)),
      );
    }
  }
}
