import assert from 'node:assert/strict';
import { existsSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { run } from '../../../dev/tools';
import { ProbeClient } from '../../../src/live';
import { agentJar } from '../../../src/package-files';
import { eventually } from '../../../dev/eventually';
import { announcementOf, javaProgram, JOSDK_4, JOSDK_5 } from '../../../dev/java';
import { Child, temporaryFolder } from '../../../dev/processes';
import { Bench } from '../../conformance';
import { agentCommand, startSample } from '../../conformance/jvm';

for (const josdk of [JOSDK_5, JOSDK_4]) {
  describe(`the agent, loaded into an idle operator on JOSDK ${josdk}`, () => {
    const bench = new Bench();
    let pid: string;

    before(async () => {
      await bench.open(await startSample(josdk, { late: true, jvmArgs: ['-Xlog:redefine+class+load'] }));
      pid = String(bench.subject.operator.pid);
    });
    after(() => bench.subject?.operator.stop());

    it('finds the controller although it has no primaries', async () => {
      assert.equal((await bench.client.read('info', {})).probe.late, true);
      const { controllers, sources } = await bench.client.read('state', {});
      assert.deepEqual(
        controllers.map(({ name, phases, workflows }) => [name, phases, workflows?.[0]?.nodes.length]),
        [['widgets', { idle: 0 }, 3]],
      );
      assert.deepEqual(
        sources.filter(({ dynamic }) => dynamic),
        [],
      );
    });

    it('changes nothing when it is loaded again', async () => {
      assert.equal((await agentCommand(['attach', pid])).trim(), bench.subject.announcement.url);
      assert.deepEqual(await announcementOf(bench.subject.operator), bench.subject.announcement);
      const { metadata } = await bench.cached(bench.maps, bench.manifest('ConfigMap', 'once'));
      await bench.entry(
        'event',
        { key: bench.key('once') },
        (event) => event.resourceVersion === metadata.resourceVersion,
      );
      assert.equal((await bench.client.read('history', { key: bench.key('once') })).items.length, 1);
    });

    it('takes away its port, file, hooks and threads, and leaves the operator running when it is stopped', async () => {
      assert.match(await agentCommand(['stop', pid]), /has stopped/);
      await assert.rejects(new ProbeClient(bench.subject.announcement).read('info', {}), /Nothing listens/);
      assert.equal(existsSync(path.join(process.env.CACHEGLASS_DISCOVERY_DIR!, `${pid}.json`)), false);
      await eventually(async () => {
        // The JVM logs a class when it is woven, and again when it is restored.
        assert.match(bench.subject.operator.output, /redefined name=\S+\.EventProcessor, count=2/);
        assert.doesNotMatch(await run(javaProgram('jcmd'), [pid, 'Thread.print']), /"cacheglass-/);
      });
      await bench.widget('unseen', { fail: 'for good' });
      await eventually(() => assert.match(bench.subject.operator.output, /Exhausted retries/));
      assert.doesNotMatch(bench.subject.operator.output, /\[cacheglass\]|dev\.cacheglass/);
    });

    it('shows the retry state at once when it comes back, and no node states', async () => {
      await agentCommand(['attach', pid]);
      await bench.open({ ...bench.subject, announcement: await announcementOf(bench.subject.operator) });
      const { attempt, lastRunAt, runs } = await bench.primary('unseen', ({ phase }) =>
        assert.equal(phase, 'failed'),
      );
      assert.deepEqual([attempt, lastRunAt, runs], [2, undefined, undefined]);
      await bench.widget('unseen');
      await bench.primary('unseen', ({ runs }) => assert.equal(runs?.[0]?.nodes[0]?.state, 'ready'));
    });
  });
}

describe('the agent, where there is no operator', () => {
  const children: Child[] = [];
  afterEach(() => Promise.all(children.splice(0).map((child) => child.stop())));

  async function idleJvm(jvmArgs: string[], env = {}) {
    const program = path.join(__dirname, '..', '..', 'fixtures', 'probe', 'Idle.java');
    const jvm = new Child(javaProgram('java'), ['-XX:TieredStopAtLevel=1', ...jvmArgs, program], { env });
    children.push(jvm);
    await eventually(() => assert.match(jvm.output, /Threads:/));
    return jvm;
  }

  it('starts no thread, writes no file and prints nothing', async () => {
    const folder = temporaryFolder();
    const jvm = await idleJvm([`-javaagent:${agentJar}`], { CACHEGLASS_DISCOVERY_DIR: folder });
    assert.doesNotMatch(jvm.output, /cacheglass/);
    assert.deepEqual(readdirSync(folder), []);
    await assert.rejects(
      agentCommand(['attach', String(jvm.pid)]),
      /No Java Operator SDK controller is running/,
    );
  });

  it('names a wrong option, and lets the program run', async () => {
    const jvm = await idleJvm([`-javaagent:${agentJar}=prot=1`]);
    assert.match(jvm.output, /\[cacheglass\] "prot" is not an option of the agent\. It takes port, name/);
  });

  it('says so when attaching is disabled', async () => {
    const jvm = await idleJvm(['-XX:+DisableAttachMechanism']);
    await assert.rejects(agentCommand(['attach', String(jvm.pid)]), /attaching disabled.*-javaagent/);
    assert.ok(jvm.alive);
  });

  it('sends no signal to a program that is not a JVM', async () => {
    const file = path.join(temporaryFolder(), 'idle.js');
    writeFileSync(file, 'setInterval(() => {}, 1000);');
    const other = new Child(process.execPath, [file]);
    children.push(other);
    await assert.rejects(agentCommand(['attach', String(other.pid)]), /is not a JVM/);
    assert.ok(other.alive);
  });

  it('fits in a ConfigMap', () => assert.ok(statSync(agentJar).size < 1_000_000));
});
