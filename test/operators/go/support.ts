import assert from 'node:assert/strict';
import { connectCluster } from '../../../src/cluster';
import { ProbeClient } from '../../../src/live';
import type { Finding, RuleId } from '../../../src/model/finding';
import type { Announcement } from '../../../src/protocol/routes';
import type { Source } from '../../../src/protocol/state';
import { Diagnoser } from '../../../src/rules/engine/live';
import { diagnoseLog } from '../../../src/rules/engine/log';
import { eventually } from '../../../dev/eventually';
import type { Child } from '../../../dev/processes';

export async function rulesInLog({ output }: Child): Promise<RuleId[]> {
  return (await diagnoseLog([output], 'log')).findings.map(({ rule }) => rule);
}

/** Diagnoses one operator against its cluster, as an attached editor does. */
export class Doctor {
  readonly client: ProbeClient;
  private readonly diagnoser: Diagnoser;

  constructor(
    announcement: Announcement,
    private readonly kubeconfig: string,
  ) {
    this.client = new ProbeClient(announcement);
    this.diagnoser = new Diagnoser(this.client);
  }

  async source(name: string): Promise<Source | undefined> {
    return (await this.client.read('state', {})).sources.find((source) => source.name === name);
  }

  async findings(): Promise<Finding[]> {
    this.diagnoser.cluster ??= (await connectCluster(this.client, { kubeconfig: this.kubeconfig })).cluster;
    return this.diagnoser.diagnose();
  }

  finds(rule: RuleId, timeoutMs?: number): Promise<Finding> {
    return eventually(async () => {
      const findings = await this.findings();
      const found = findings.find((finding) => finding.rule === rule);
      assert.ok(found, `No ${rule} among ${JSON.stringify(findings, undefined, 1)}`);
      return found;
    }, timeoutMs);
  }

  /** Waits until every check has run, and fails if any of them found anything on the way. */
  async findsNothing(): Promise<void> {
    const seen: string[] = [];
    await eventually(async () => {
      seen.push(...(await this.findings()).map(({ message }) => message));
      assert.equal(this.diagnoser.unsettled, false);
    });
    assert.deepEqual(seen, []);
  }

  close(): void {
    this.diagnoser.close();
    this.client.close();
  }
}
