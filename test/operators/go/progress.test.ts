import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { sharedCluster } from '../../../dev/cluster';
import { eventually } from '../../../dev/eventually';
import { compareSource, connectCluster } from '../../../src/cluster';
import { readVerdicts } from '../../../src/live/verdicts';
import type { Finding } from '../../../src/model/finding';
import { buildGo, GO_BUILD_TIMEOUT, type GoSample, startGoSample } from '../../bed/go';
import { Doctor } from './support';

const lineOf = ({ subject }: Finding) =>
  readFileSync(subject!.code!.file!, 'utf8').split('\n')[subject!.code!.line! - 1];

describe('the progress of Go operators', () => {
  let sample: GoSample;
  let doctor: Doctor;

  const create = (name: string) =>
    sample.api.apply({
      apiVersion: `${sample.group}/v1`,
      kind: 'Widget',
      metadata: { name, namespace: sample.namespace },
      spec: { text: 'hello' },
    });

  async function begin(scenario: string, fixed: boolean, namespaces?: string[]): Promise<void> {
    sample = await startGoSample({ args: [`-scenario=${scenario}`, `-fixed=${fixed}`], namespaces });
    doctor = new Doctor(sample.announcement, (await sharedCluster()).kubeconfig);
    await create('one');
  }

  async function verdicts(): Promise<string[]> {
    const all = await readVerdicts(doctor.client);
    return (await all.all(all.state.controllers[0])).map(({ verdict }) => verdict.message);
  }

  async function finds(rule: 'reconcile-failing' | 'reconcile-stuck'): Promise<Finding> {
    const began = Date.now();
    const finding = await doctor.finds(rule, 90_000);
    console.log(`      ${rule} after ${((Date.now() - began) / 1000).toFixed(1)} s`);
    return finding;
  }

  before(function () {
    this.timeout(GO_BUILD_TIMEOUT);
    return buildGo('operator');
  });

  afterEach(async () => {
    doctor.close();
    await sample.operator.stop('SIGKILL');
  });

  it("names a panic's value and line", async () => {
    await begin('nil-map', false);
    const finding = await finds('reconcile-failing');
    assert.match(finding.message, /the panic ".*assignment to entry in nil map/);
    assert.match(lineOf(finding), /widget\.Labels\["seen"\]/);
    assert.match((await verdicts())[0], /^Widget \S+\/one is failing: \d+ runs in a row/);
  });

  it('names the line of a deadlock, and who waits behind it', async () => {
    await begin('deadlock', false);
    await eventually(async () => assert.match((await verdicts())[0], /running/));
    for (const name of ['second', 'third', 'fourth', 'waiter']) await create(name);
    await finds('reconcile-stuck');
    await eventually(async () => {
      const findings = await doctor.findings();
      const [first, second, ...others] = findings.sort(
        (a, b) => b.subject!.code!.line! - a.subject!.code!.line!,
      );
      assert.match(lineOf(first), /The caller holds it/);
      assert.deepEqual([first.severity, first.subject!.primaries!.length, others], ['error', 2, []]);
      assert.match(
        first.message,
        /one is stuck: .* waits for a lock in main\.audit.* All 4 workers are busy, and 1 primary has waited/,
      );
      assert.match(second.message, /is stuck: .* waits for a lock in main\.hinderProgress/);
    });
    assert.match(
      (await verdicts())[4],
      /waiter is stuck: it has waited \d+ s for a worker, behind .* and 1 more\./,
    );
  });

  for (const scenario of ['nil-map', 'deadlock']) {
    it(`calls the twin of ${scenario} settled`, async () => {
      await begin(scenario, true);
      await eventually(async () => assert.match((await verdicts())[0], /is settled/));
      await doctor.findsNothing();
    });
  }

  it("compares each namespace by its own informer's selector", async () => {
    const { api, kubeconfig } = await sharedCluster();
    const namespaces = [await api.namespace('first'), await api.namespace('second')];
    for (const namespace of namespaces) {
      for (const [index, home] of namespaces.entries())
        await api.apply({
          apiVersion: 'v1',
          kind: 'Secret',
          metadata: { name: `key-${index}`, namespace, labels: { home } },
        });
    }
    await begin('selector-by-namespace', true, namespaces);
    await eventually(async () => assert.match((await verdicts())[0], /is settled/));
    await doctor.findsNothing();
    const { cluster } = await connectCluster(doctor.client, { kubeconfig });
    const { differences, expected, leftOut } = await compareSource(
      doctor.client,
      cluster!,
      (await doctor.source('Secret'))!,
    );
    assert.deepEqual([differences, expected], [[], 2]);
    assert.deepEqual(
      leftOut!
        .filter(({ by }) => by === 'labelSelector')
        .map(({ key }) => key)
        .sort(),
      [`${namespaces[0]}/key-1`, `${namespaces[1]}/key-0`],
    );
  });
});
