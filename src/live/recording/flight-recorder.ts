import { type FSWatcher, watch } from 'node:fs';
import { access, constants, mkdir, readdir, rm } from 'node:fs/promises';
import * as path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Announcement } from '../../protocol/routes';
import { announcements, discoveryFolder, isAlive } from '../discovery';
import { Flight, type FlightOptions, type FlightResult, type Handover } from './flight';

export interface FlightRecorderOptions extends FlightOptions {
  /** Where probes put a file when they wait to be read. It is made now, and removed at the end. */
  handovers: string;
  isOurs(announcement: Announcement): boolean;
  onEnd(result: FlightResult): void;
}

/** For a probe that does not wait, and for a mount that has no file events. */
const POLL_MS = 500;
/** The Java probe waits while its endpoint is still being opened. */
const UNANNOUNCED_POLL_MS = 20;

/** Records each operator that is started with its `environment`. */
export class FlightRecorder {
  readonly environment: Record<string, string>;
  private readonly flights = new Map<number, Flight>();
  /** The probes whose recording is over, so that one that failed is not begun again. */
  private readonly over = new Set<string>();
  private readonly taken = new Set<string>();
  private readonly watcher: FSWatcher;
  private readonly running: Promise<void>;
  private pause = new AbortController();
  private closed = false;

  /** Rejects when a folder cannot be written. */
  static async start(options: FlightRecorderOptions): Promise<FlightRecorder> {
    await mkdir(options.folder, { recursive: true });
    await access(options.folder, constants.W_OK);
    await mkdir(options.handovers, { recursive: true, mode: 0o700 });
    return new FlightRecorder(options);
  }

  private constructor(private readonly options: FlightRecorderOptions) {
    this.environment = {
      CACHEGLASS_RECORDER: options.handovers,
      CACHEGLASS_DISCOVERY_DIR: path.resolve(discoveryFolder()),
    };
    this.watcher = watch(options.handovers, () => this.pause.abort()).on('error', () => undefined);
    this.running = this.run();
  }

  /** The files that are being written. */
  get unfinished(): string[] {
    return [...this.flights.values()].flatMap(({ file }) => file ?? []);
  }

  /** Ends every recording. */
  async close(): Promise<void> {
    this.closed = true;
    this.watcher.close();
    this.pause.abort();
    await this.running;
    await Promise.all([...this.flights.values()].map((flight) => flight.leave()));
    await rm(this.options.handovers, { recursive: true, force: true, maxRetries: 3 });
  }

  private async run(): Promise<void> {
    while (!this.closed) {
      this.pause = new AbortController();
      const allTaken = await this.look();
      const { signal } = this.pause;
      await sleep(allTaken ? POLL_MS : UNANNOUNCED_POLL_MS, undefined, { signal }).catch(() => undefined);
    }
  }

  /** Says whether it knew every probe that is waiting. */
  private async look(): Promise<boolean> {
    const { handovers } = this.options;
    const names = await readdir(handovers).catch((): string[] => []);
    for (const name of this.taken) if (!names.includes(name)) this.taken.delete(name);
    const ours = (await announcements()).filter((each) => this.options.isOurs(each));
    for (const announcement of ours) this.follow(announcement);
    let allTaken = true;
    for (const name of names.filter((each) => !this.taken.has(each))) {
      const [, digits, occasion] = /^(\d+)--.*\.(start|stop)$/.exec(name) ?? [];
      const pid = Number(digits);
      const release = () => rm(path.join(handovers, name), { force: true }).catch(() => undefined);
      const flight = this.flights.get(pid);
      const announced = ours.some((each) => each.pid === pid);
      if (flight && (announced || occasion === 'stop')) {
        this.taken.add(name);
        flight.takeOver({ occasion: occasion as Handover['occasion'], release });
      } else if (occasion === 'start' && !announced && isAlive(pid)) allTaken = false;
      else await release();
    }
    return allTaken;
  }

  private follow(announcement: Announcement): void {
    const { pid, instance } = announcement;
    if (this.over.has(instance)) return;
    const known = this.flights.get(pid);
    if (known) return known.follow(announcement);
    const flight = new Flight(announcement, this.options);
    this.flights.set(pid, flight);
    void flight.ended.then((result) => {
      this.flights.delete(pid);
      this.over.add(flight.instance);
      this.options.onEnd(result);
    });
  }
}
