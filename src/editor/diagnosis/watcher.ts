import * as vscode from 'vscode';
import type { Session } from '../../live/session';
import { messageOf } from '../../model/errors';
import type { Finding } from '../../model/finding';
import { Diagnoser } from '../../rules/engine/live';
import type { Host } from '../core/host';

const PERIOD_MS = 2000;
/** When something counts only if it lasts, or a recording was moved. */
const SOON_MS = 700;

/** Keeps one session's findings current. While it is paused or out of reach, the last ones stand. */
export class Watcher implements vscode.Disposable {
  private readonly diagnoser: Diagnoser;
  private timer: NodeJS.Timeout | undefined;
  private disposed = false;
  private lastError: string | undefined;

  constructor(
    private readonly host: Host,
    private readonly session: Session,
  ) {
    this.diagnoser = new Diagnoser(session);
    session.onChange(() => session.status.kind === 'recording' && this.schedule(0));
    this.schedule(0);
  }

  /** Looks now, and gives what holds. */
  async look(): Promise<readonly Finding[]> {
    const { host, session } = this;
    const isCurrent = (): boolean => !this.disposed && ['live', 'recording'].includes(session.status.kind);
    try {
      if (isCurrent()) {
        if (!comparesInBackground()) this.diagnoser.cluster = undefined;
        const findings = await this.diagnoser.diagnose();
        if (isCurrent()) host.findings.set(session.id, findings);
        if (isCurrent() && comparesInBackground()) this.linkCluster();
      } else this.diagnoser.close();
    } catch (error) {
      if (this.lastError !== messageOf(error))
        host.log.warn(`${session.info.name} could not be diagnosed: ${messageOf(error)}`);
      this.lastError = messageOf(error);
    }
    return host.findings.of(session.id);
  }

  dispose(): void {
    this.disposed = true;
    clearTimeout(this.timer);
    this.diagnoser.close();
  }

  private schedule(delayMs: number): void {
    clearTimeout(this.timer);
    if (this.disposed) return;
    this.timer = setTimeout(() => {
      void this.look().then(() => {
        if (this.session.status.kind !== 'recording')
          this.schedule(this.diagnoser.unsettled ? SOON_MS : PERIOD_MS);
      });
    }, delayMs);
  }

  /** For the next look. Most rules need no cluster, and the first look is work enough without its client. */
  private linkCluster(): void {
    void this.host.clusters.known(this.session).then(({ cluster }) => (this.diagnoser.cluster = cluster));
  }
}

function comparesInBackground(): boolean {
  return vscode.workspace.getConfiguration('cacheglass').get('compareInBackground', true);
}
