import type { Replica } from './deployment';

export interface ReplicaListener {
  /** A rejection means that the replica is not ready, and it is offered again. */
  attach(replica: Replica): Promise<void>;
  detach(replica: Replica): void;
  /** Something went wrong in the background. It is said once, until it changes. */
  trouble(error: Error): void;
}

/** Keeps one session for each replica of a deployment, through restarts, scaling and rollouts. */
export class ReplicaFollower {
  private readonly attached = new Map<string, Replica>();
  private timer: NodeJS.Timeout | undefined;
  private stopped = false;
  private lastTrouble: string | undefined;

  constructor(
    private readonly list: () => Promise<Replica[]>,
    private readonly listener: ReplicaListener,
    private readonly intervalMs = 3000,
  ) {}

  /** Rejects, and follows nothing, when no replica can be attached to now. */
  async start(): Promise<void> {
    try {
      await this.round();
    } catch (error) {
      if (this.attached.size === 0) throw error;
      this.report(error as Error);
    }
    this.schedule();
  }

  /** Leaves the sessions as they are. */
  stop(): void {
    this.stopped = true;
    clearTimeout(this.timer);
  }

  private schedule(): void {
    if (this.stopped) return;
    this.timer = setTimeout(() => {
      this.round()
        .then(
          () => (this.lastTrouble = undefined),
          (error: Error) => this.report(error),
        )
        .finally(() => this.schedule());
    }, this.intervalMs);
  }

  private report(error: Error): void {
    if (!this.stopped && error.message !== this.lastTrouble) this.listener.trouble(error);
    this.lastTrouble = error.message;
  }

  private async round(): Promise<void> {
    const replicas = await this.list();
    let failure: Error | undefined;
    // One at a time, so that a user who is asked for the token is asked once.
    for (const replica of replicas) {
      if (this.stopped || this.attached.has(replica.pod)) continue;
      try {
        await this.listener.attach(replica);
        this.attached.set(replica.pod, replica);
      } catch (error) {
        failure ??= error as Error;
      }
    }
    // The last state of a pod that is gone stays on show until another replica is there to take its place.
    const current = new Set(replicas.map((replica) => replica.pod));
    if (!this.stopped && [...current].some((pod) => this.attached.has(pod))) {
      for (const replica of this.attached.values()) {
        if (current.has(replica.pod)) continue;
        this.attached.delete(replica.pod);
        this.listener.detach(replica);
      }
    }
    if (failure) throw failure;
  }
}
