import assert from 'node:assert/strict';
import { appendFileSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { eventually } from '../../../dev/eventually';
import { javaProgram, JOSDK_4, JOSDK_5 } from '../../../dev/java';
import { Child, freePort, temporaryFolder } from '../../../dev/processes';
import { Bench, type Subject } from '../../conformance';
import { attachTo, startUnobserved } from '../../conformance/jvm';

const WORKERS = 10;

for (const josdk of [JOSDK_5, JOSDK_4]) {
  describe(`runs that were stuck before the Java probe came, on JOSDK ${josdk}`, () => {
    const bench = new Bench();
    const hogs = Array.from({ length: WORKERS - 1 }, (_, index) => `hog-${index}`);
    const stacks = async () => (await bench.client.read('stacks', { controller: bench.controller })).items;
    let address: string, jdb: Child | undefined;

    before(async () => {
      address = `127.0.0.1:${await freePort()}`;
      const jvmArgs = [`-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,address=${address}`];
      bench.subject = (await startUnobserved(josdk, { jvmArgs })) as Subject;
      await bench.reconciles('in-node');
      await bench.widget('in-node', { blockNode: true });
      for (const name of hogs) await bench.reconciles(name, 'first', { block: true });
      await bench.widget('starved');
      await bench.open(await attachTo(bench.subject));
    });
    after(async () => {
      bench.client?.close();
      await Promise.all([jdb?.stop(), bench.subject?.operator.stop()]);
    });

    it('tells those that run from one that waits for a worker', async () => {
      await bench.primary('starved', ({ phase, queuedAt }) => assert.ok(phase === 'queued' && queuedAt));
      await bench.primary('hog-0', ({ phase, runningSince }) =>
        assert.deepEqual([phase, runningSince], ['running', undefined]),
      );
      const [{ phases, workers }] = (await bench.client.read('state', {})).controllers;
      assert.deepEqual([phases, workers?.busy], [{ idle: 0, queued: 1, running: WORKERS }, WORKERS]);
    });

    it('gives all their stacks, and says when it cannot tell whose each is', async () => {
      const runs = await stacks();
      const inBlock = runs.filter((run) => run.stacks[0]?.frames.some((frame) => frame.function === 'block'));
      assert.deepEqual(
        [runs.length, inBlock.length, runs.every(({ unpaired }) => unpaired)],
        [WORKERS, hogs.length, true],
      );

      await Promise.all(hogs.map((name) => bench.widget(name)));
      await eventually(async () =>
        assert.deepEqual(
          (await stacks()).map((run) => [run.primary, run.unpaired, run.stacks.map(({ node }) => node)]),
          [[bench.key('in-node'), undefined, [undefined, 'config']]],
        ),
      );
    });

    it('counts the time for which the process was frozen', async () => {
      assert.equal((await stacks())[0]!.heldMs, undefined);
      process.kill(bench.subject.operator.pid, 'SIGSTOP');
      await setTimeout(4000);
      process.kill(bench.subject.operator.pid, 'SIGCONT');
      assert.ok((await stacks())[0]!.heldMs! >= 4000);
    });

    it('shows a thread that a real debugger holds as suspended', async () => {
      const commands = path.join(temporaryFolder('jdb'), 'commands');
      writeFileSync(commands, 'stop thread in sample.Main.block\n');
      jdb = new Child('sh', [
        '-c',
        'tail -f "$0" | "$1" -attach "$2"',
        commands,
        javaProgram('jdb'),
        address,
      ]);
      await eventually(() => assert.match(jdb!.output, /Set breakpoint/));
      await bench.widget('debugged');
      await eventually(async () => {
        const run = (await stacks()).find(({ primary }) => primary === bench.key('debugged'));
        assert.deepEqual(
          [run?.stacks[0]?.state, run?.stacks[0]?.frames[0]?.function],
          ['suspended', 'block'],
        );
        assert.ok(run!.heldMs! > 0);
      });
      appendFileSync(commands, 'clear sample.Main.block\nresume\n');
      await bench.primary('debugged', ({ phase }) => assert.equal(phase, 'idle'));
    });
  });
}
