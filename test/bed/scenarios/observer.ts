import { setTimeout as sleep } from 'node:timers/promises';
import { ClusterAccess, loadKubeConfig } from '../../../src/cluster';
import type { Connection } from '../../../src/live';
import type { Finding } from '../../../src/model/finding';
import { Diagnoser } from '../../../src/rules/engine/live';
import type { Scene } from './scene';
import type { Stage } from './stage';

/** As often as the editor looks. */
const LOOK_INTERVAL_MS = 1000;

/** Diagnoses a stage again and again, through restarts of its operator. */
export class Observer {
  findings: Finding[] = [];
  /** Each finding that any look gave, with the time of the first. */
  readonly seen: { finding: Finding; at: number }[] = [];
  looks = 0;
  unsettled = true;
  connection?: Connection;
  private failure?: unknown;
  private stopped = false;
  private readonly running: Promise<void>;

  constructor(
    private readonly stage: Stage,
    { withCluster = false } = {},
  ) {
    this.running = this.run(withCluster).catch((error: unknown) => void (this.failure = error));
  }

  /** Findings that name no controller are about the whole process. */
  static isAbout(scene: Scene, { subject }: Finding): boolean {
    return (subject?.controller ?? scene.controller) === scene.controller;
  }

  findingsOf(scene: Scene): Finding[] {
    if (this.failure) throw this.failure;
    return this.findings.filter((finding) => Observer.isAbout(scene, finding));
  }

  /** Waits for this many looks that begin after now. */
  async lookAgain(count = 1): Promise<void> {
    const target = this.looks + count + 1;
    while (this.looks < target) {
      if (this.failure) throw this.failure;
      await sleep(50);
    }
  }

  async stop(): Promise<void> {
    this.stopped = true;
    await this.running;
  }

  private async run(withCluster: boolean): Promise<void> {
    const { kubeconfig } = this.stage.cluster;
    const cluster = withCluster ? new ClusterAccess(await loadKubeConfig({ kubeconfig })) : undefined;
    while (!this.stopped) {
      const { operator } = this.stage;
      try {
        await this.follow(await this.stage.connect(), cluster);
      } catch (error) {
        await Promise.race([operator.exited, sleep(1000)]);
        if (operator.alive) throw error;
      }
    }
  }

  private async follow(connection: Connection, cluster: ClusterAccess | undefined): Promise<void> {
    this.connection = connection;
    const diagnoser = new Diagnoser(connection.client, { cluster });
    try {
      while (!this.stopped) {
        this.findings = await diagnoser.diagnose();
        this.unsettled = diagnoser.unsettled;
        for (const finding of this.findings) {
          const isSame = (other: Finding) =>
            other.rule === finding.rule && other.subject?.controller === finding.subject?.controller;
          if (!this.seen.some((each) => isSame(each.finding))) this.seen.push({ finding, at: Date.now() });
        }
        this.looks++;
        await sleep(LOOK_INTERVAL_MS);
      }
    } finally {
      diagnoser.close();
      connection.close();
    }
  }
}
