import * as vscode from 'vscode';
import { DEFAULT_TIMEOUT_MS, Diagnosis, type LiveResult } from '../../app/diagnosis';
import type { Session } from '../../live/session';
import { trackerOf } from '../../live/verdicts';
import { messageOf } from '../../model/errors';
import type { Finding } from '../../model/finding';
import type { Host } from '../core/host';

const PERIOD_MS = 2000;
/** When something counts only if it lasts. */
const SOON_MS = 700;

const CONNECTING = { reason: 'It has not answered yet.' };
const SWITCHED_OFF = { reason: 'The setting cacheglass.compareInBackground is off.' };

/** Keeps one session's findings, and what they cover, current. While it is paused, the last ones stand. */
export class Watcher implements vscode.Disposable {
  private readonly diagnosis: Diagnosis;
  private timer: NodeJS.Timeout | undefined;
  private disposed = false;
  private lastError: string | undefined;
  private settledAt = Date.now();

  constructor(
    private readonly host: Host,
    private readonly session: Session,
  ) {
    this.diagnosis = new Diagnosis(session, CONNECTING, { tracker: trackerOf(session) });
    session.onChange(({ all }) => (all || session.status.kind === 'recording') && this.schedule(0));
    this.schedule(0);
  }

  /** Looks now, and gives what holds. */
  async look(): Promise<readonly Finding[]> {
    const { host, session, diagnosis } = this;
    const isWanted = (): boolean => !this.disposed && session.status.kind !== 'paused';
    try {
      if (isWanted()) {
        this.updateLink();
        const result = await diagnosis.look();
        if (isWanted()) this.publish(result);
      } else diagnosis.close();
      this.lastError = undefined;
    } catch (error) {
      const failure = `${session.info.name} could not be diagnosed: ${messageOf(error)}`;
      if (this.lastError !== failure) host.log.warn(failure);
      this.lastError = failure;
      if (isWanted())
        host.findings.setCoverage(session.id, { checked: {}, notChecked: [failure], nothingChecked: true });
    }
    return host.findings.of(session.id);
  }

  dispose(): void {
    this.disposed = true;
    clearTimeout(this.timer);
    this.diagnosis.close();
  }

  private publish({ findings, ...coverage }: LiveResult): void {
    const { host, session, diagnosis } = this;
    host.findings.set(session.id, findings);
    // A check that is merely under way is worth no mention, for as long as the command line would wait for it.
    const isUnderWay = !coverage.nothingChecked && (diagnosis.unsettled || this.isConnecting);
    if (!isUnderWay) this.settledAt = Date.now();
    if (!isUnderWay || Date.now() - this.settledAt > DEFAULT_TIMEOUT_MS)
      host.findings.setCoverage(session.id, coverage);
    else if (host.findings.coverageOf(session.id)?.nothingChecked)
      host.findings.setCoverage(session.id, undefined);
  }

  private get isConnecting(): boolean {
    return this.diagnosis.link === CONNECTING && this.session.status.kind === 'live';
  }

  private schedule(delayMs: number): void {
    clearTimeout(this.timer);
    if (this.disposed) return;
    this.timer = setTimeout(() => {
      void this.look().then(() => {
        if (this.session.status.kind !== 'recording')
          this.schedule(this.diagnosis.unsettled ? SOON_MS : PERIOD_MS);
      });
    }, delayMs);
  }

  /** No look waits for the link: most rules need no cluster, and a login can take minutes. */
  private updateLink(): void {
    const { host, session, diagnosis } = this;
    if (!comparesInBackground()) diagnosis.link = SWITCHED_OFF;
    else if (session.status.kind === 'live')
      void host.clusters.known(session).then((link) => comparesInBackground() && (diagnosis.link = link));
  }
}

function comparesInBackground(): boolean {
  return vscode.workspace.getConfiguration('cacheglass').get('compareInBackground', true);
}
