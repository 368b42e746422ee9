import { isUnder } from '../../launch/tag';
import { messageOf } from '../../model/errors';
import type { Announcement } from '../../protocol/routes';
import { attachOnce } from '../core/attach';
import type { Host } from '../core/host';
import { live } from '../core/on-demand';
import { RecentRuns } from './recent-runs';

const POLL_MS = 500;
/** Longer than a session's pause between attempts to get its operator back. */
const SUCCESSION_MS = 5000;
const TAG_KEY = 'cacheglass.launchTag';

/** Attaches to the operators that were started from this window, which it knows by a tag in their environment. */
export class Launched {
  private readonly tag: string;
  /** By instance. */
  private readonly seen = new Map<string, { since: number; isTaken?: boolean; warned?: true }>();
  private readonly runs: RecentRuns;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly host: Host) {
    // Terminals survive a reload of the window, so the tag has to as well.
    this.tag = host.context.workspaceState.get<string>(TAG_KEY) ?? crypto.randomUUID();
    void host.context.workspaceState.update(TAG_KEY, this.tag);
    this.runs = host.own(new RecentRuns(host, this.tag));
  }

  /** What to start a process with. From now on, the operators that have it are attached to and recorded. */
  async environment(): Promise<Record<string, string>> {
    const { discoveryFolder } = await live();
    this.watch();
    const recorded = await this.runs.environment();
    return { ...recorded, CACHEGLASS_TAG: this.tag, CACHEGLASS_DISCOVERY_DIR: discoveryFolder() };
  }

  /** Polls, because file events are unreliable on the mounts that containers and WSL give a home folder. */
  watch(): void {
    this.timer ??= setInterval(() => void this.look(), POLL_MS);
    void this.runs.environment();
  }

  dispose(): void {
    clearInterval(this.timer);
  }

  private async look(): Promise<void> {
    const { announcements } = await live();
    const ours = (await announcements()).filter(({ tag }) => isUnder(tag, this.tag));
    await Promise.all(ours.map((announcement) => this.consider(announcement)));
  }

  private async consider(announcement: Announcement): Promise<void> {
    const { instance, name } = announcement;
    const seen = this.seen.get(instance) ?? { since: Date.now() };
    this.seen.set(instance, seen);
    const { sessions } = this.host;
    if (seen.isTaken || sessions.hasReached(instance)) return;
    // The session of an earlier run follows a restart by itself, and keeps its place in the tree.
    const hasPredecessor = sessions.all.some(
      ({ info, status }) =>
        info.name === name && (status.kind === 'disconnected' || status.kind === 'paused'),
    );
    if (hasPredecessor && Date.now() - seen.since < SUCCESSION_MS) return;
    seen.isTaken = true;
    try {
      const { localTarget } = await live();
      await attachOnce(this.host, localTarget(announcement));
    } catch (error) {
      // It may be held at a breakpoint, so it is tried again for as long as it runs.
      if (!seen.warned) this.host.log.warn(messageOf(error));
      Object.assign(seen, { isTaken: false, warned: true });
    }
  }
}
