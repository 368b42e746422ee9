import assert from 'node:assert/strict';
import * as path from 'node:path';
import { attach, localTarget, type Session } from '../../src/live';
import { MAX_LIMIT } from '../../src/protocol/routes';
import { Diagnoser } from '../../src/rules/engine/live';
import { sharedCluster } from '../../dev/cluster';
import { eventually } from '../../dev/eventually';
import { type Child, temporaryFolder } from '../../dev/processes';
import { cacheglass } from '../bed/cli';
import { Bench, type Subject } from './subject';

const MIB = 1 << 20;
const LARGE = 900_000;
const UPDATES = 16;

export interface MemoryRig {
  /** What both operators are started with: `-Xmx` or `GOMEMLIMIT`. */
  heapLimitBytes: number;
  /** The operator of `Subject`, with a probe. */
  start(): Promise<Subject>;
  /** The same in another namespace, without a probe. */
  startTwin(): Promise<Omit<Subject, 'announcement'>>;
  /** The bytes that survive a full collection. */
  liveHeap(operator: Child): Promise<number>;
}

/** Shows that looking at an operator with a small heap and large objects neither ends it nor fills its heap. */
export function describeMemoryBound(rig: MemoryRig): void {
  const [bench, twin] = [new Bench(), new Bench()];
  const bound = Math.min(32 * MIB, rig.heapLimitBytes / 10);
  let round = 0;

  before(async () => {
    const [subject, unobserved] = await Promise.all([rig.start(), rig.startTwin()]);
    [bench.subject, twin.subject] = [subject, unobserved as Subject];
  });
  after(async () => {
    bench.client?.close();
    await Promise.all([bench, twin].map(({ subject }) => subject?.operator.stop()));
  });

  /** Updates a large ConfigMap, and a large Widget whose reconcile writes another, in both namespaces. */
  async function churn(): Promise<void> {
    const first = round++ * UPDATES;
    await Promise.all(
      [bench, twin].map(async (each) => {
        const bulky = each.manifest('ConfigMap', 'bulky', { data: { bulk: 'x'.repeat(LARGE) } });
        await each.api.apply(bulky);
        for (let step = first; step < first + UPDATES; step++) {
          await each.api.patch(bulky, { data: { step: String(step) } });
          if (step % 8 === 7) await each.reconciles('heavy', String(step).padEnd(LARGE, 'y'));
        }
      }),
    );
  }

  async function runEveryCommand(): Promise<void> {
    const { operator, namespace } = bench.subject;
    const { kubeconfig } = await sharedCluster();
    const file = path.join(temporaryFolder(), 'memory.cacheglass');
    const argumentsOf: Record<string, string[][]> = {
      status: [[]],
      diagnose: [[]],
      get: [['ConfigMap'], ['ConfigMap', 'bulky', '-n', namespace]],
      explain: [[`Widget/${namespace}/heavy`, `ConfigMap/${namespace}/heavy`]],
      record: [['--bodies', '--for', '1s', '-o', file]],
      describe: [[`Widget/${namespace}/heavy`]],
      index: [['ConfigMap', 'by-team']],
    };
    // The help names the commands, so that a new one which reads an operator cannot be left out.
    const commands = (await cacheglass(['--help'])).stdout.match(/(?<=^ {2})\w+(?= \[options] [<[]target)/gm);
    assert.ok(commands?.includes('status') && commands.includes('record'), String(commands));
    const run = async (command: string, rest: string[]) => {
      const { code, stderr } = await cacheglass([command, operator.pid, ...rest], {
        env: { KUBECONFIG: kubeconfig },
      });
      assert.ok(code === 0 || code === 1, `${command} exited with ${code}: ${stderr}`);
    };
    await Promise.all(
      commands!.flatMap((command) => (argumentsOf[command] ?? [[]]).map((rest) => run(command, rest))),
    );
  }

  /** Does what an editor with its sidebar and timeline open does, until the work has ended. */
  async function withEditor(work: () => Promise<void>): Promise<void> {
    const session = await attach(localTarget(bench.subject.announcement));
    const diagnoser = new Diagnoser(session);
    let working = true;
    const look = async () => {
      do {
        await diagnoser.diagnose();
        await readViews(session);
        await new Promise((resolve) => setTimeout(resolve, 200));
      } while (working);
    };
    try {
      await Promise.all([look(), work().finally(() => (working = false))]);
    } finally {
      diagnoser.close();
      session.close();
    }
  }

  async function readViews(session: Session): Promise<void> {
    await session.read('history', { limit: MAX_LIMIT });
    await session.read('objects', { source: bench.maps });
    await session.read('object', { source: bench.maps, key: bench.key('bulky') });
    await session.read('primaries', { controller: bench.controller });
  }

  async function assertWithinBound(): Promise<void> {
    await Promise.all([bench, twin].map((each) => each.reconciles('light', String(round))));
    const { operator } = bench.subject;
    assert.ok(operator.alive, operator.output.slice(-3000));
    assert.doesNotMatch(operator.output, /OutOfMemoryError|out of memory/);
    await eventually(async () => {
      const [own, twins] = await Promise.all([rig.liveHeap(operator), rig.liveHeap(twin.subject.operator)]);
      assert.ok(own - twins <= bound, `The live heap is ${own} bytes, and the twin's ${twins}`);
    }, 10_000);
  }

  it("stays within the bound of a twin's heap while nobody looks", async () => {
    await churn();
    await assertWithinBound();
  });

  it('lives through every command and an editor that come late, and through churn while they look', async () => {
    await bench.open(bench.subject);
    await withEditor(async () => {
      await Promise.all([runEveryCommand(), churn()]);
      await assertWithinBound();
    });
    await assertWithinBound();
  });

  it('says what it may hold, and holds no more', async () => {
    const { limitBytes, heldBytes } = (await bench.client.read('info', {})).probe.memory!;
    assert.ok(limitBytes > bound * 0.8 && limitBytes <= bound, `The limit is ${limitBytes}`);
    assert.ok(heldBytes > 0 && heldBytes <= limitBytes, `It holds ${heldBytes}`);
  });

  it('still says what changed in an ordinary object', async () => {
    await bench.cached(bench.maps, bench.manifest('ConfigMap', 'ordinary', { data: { value: 'old' } }));
    await bench.client.read('history', { limit: 1 });
    await bench.api.apply(bench.manifest('ConfigMap', 'ordinary', { data: { value: 'new' } }));
    const { changes } = await bench.entry('event', { key: bench.key('ordinary') }, (event) => event.changes);
    assert.deepEqual(changes, [{ path: '/data/value', before: 'old', after: 'new' }]);
  });
}
