import assert from 'node:assert/strict';
import { eventually } from '../../dev/eventually';
import { readVerdicts } from '../../src/live/verdicts';
import type { Bench } from './subject';

/** The capabilities `progress` and `stacks`. */
export function describeProgress(bench: Bench, can: (capability: string) => boolean): void {
  const controller = async () =>
    (await bench.client.read('state', {})).controllers.find(({ name }) => name === bench.controller)!;
  const now = async () => (await bench.client.read('state', {})).now;
  /** Being `running` is not enough: a run that only adds a finalizer ends by itself. */
  const blocked = (name: string) =>
    eventually(async () => {
      const { items } = await bench.client.read('stacks', {
        controller: bench.controller,
        key: bench.key(name),
      });
      assert.ok(items[0]?.stacks[0]?.frames.some((frame) => /\bblock$/.test(frame.function ?? '')));
    });
  const release = async (name: string) => {
    await bench.widget(name);
    await bench.primary(name, ({ phase }) => assert.equal(phase, 'idle'));
  };

  it('counts the runs that fail in a row, and finds their primaries, until one succeeds', async () => {
    const failing = async () =>
      (
        await bench.client.read('primaries', {
          controller: bench.controller,
          failing: true,
          contains: 'streak',
        })
      ).items.map(({ key }) => key);
    await bench.settled('streak-free');
    await bench.widget('streak', { fail: 'again' });
    const { failures, lastRunAt } = await bench.primary('streak', ({ failures }) =>
      assert.ok(failures && failures.count >= 2),
    );
    const first = await bench.entry('reconcile', { primary: bench.key('streak') }, () => true);
    assert.ok(failures!.since >= first.startedAt && failures!.since < lastRunAt!);
    assert.deepEqual(await failing(), [bench.key('streak')]);
    await release('streak');
    await bench.primary('streak', ({ failures, rescheduled }) =>
      assert.deepEqual([failures, rescheduled], [undefined, undefined]),
    );
    assert.deepEqual(await failing(), []);
  });

  it('holds nothing against a primary that was deleted during a run which then failed', async () => {
    await bench.settled('outlived', { failWhenGone: true });
    const primary = bench.key('outlived');
    await bench.widget('outlived', { block: true, failWhenGone: true });
    await blocked('outlived');
    await bench.forceDelete('outlived');
    await bench.entry('reconcile', { primary }, ({ outcome }) => outcome === 'failed');
    await eventually(async () => {
      const [verdicts, own] = [await readVerdicts(bench.client), await controller()];
      assert.ok(!(await verdicts.suspects(own)).some((each) => each.primary.key === primary));
      const left = await verdicts.of(own, primary);
      assert.deepEqual(
        [left?.primary.phase ?? 'idle', left?.verdict.state ?? 'unknown'],
        ['idle', 'unknown'],
      );
    });
  });

  it('says since when a primary has run or waited, and how many workers are busy', async () => {
    const total = (await controller()).workers!.total!;
    assert.ok(total >= 2 && total <= 50, `${total} workers`);
    const hogs = Array.from({ length: total }, (_, index) => `hog-${index}`);
    const start = await now();
    try {
      await Promise.all(hogs.map((name) => bench.widget(name, { block: true })));
      for (const name of hogs) {
        await blocked(name);
        await bench.primary(name, ({ phase, runningSince, queuedAt }) =>
          assert.ok(phase === 'running' && runningSince! >= start && !queuedAt),
        );
      }
      await eventually(async () => {
        const { workers, phases } = await controller();
        assert.deepEqual([workers?.busy, phases.running], [total, total]);
      });
      const full = await now();
      await bench.widget('starved');
      // JOSDK notes an event a moment before it hands the run to its workers, from when the wait counts.
      const { queuedAt, runningSince } = await bench.primary('starved', ({ phase, queuedAt }) =>
        assert.ok(phase === 'queued' && queuedAt),
      );
      assert.ok(queuedAt! >= full && queuedAt! <= (await now()) && !runningSince);
      const { oldestQueuedAt } = await controller();
      assert.ok(oldestQueuedAt! >= start && oldestQueuedAt! <= queuedAt!);
    } finally {
      await Promise.all(hogs.map((name) => bench.widget(name)));
    }
    await bench.primary('starved', ({ phase, queuedAt, runningSince }) =>
      assert.deepEqual([phase, queuedAt, runningSince], ['idle', undefined, undefined]),
    );
    await eventually(async () => {
      const { workers, oldestQueuedAt } = await controller();
      assert.deepEqual([workers?.busy, oldestQueuedAt], [0, undefined]);
    });
  });

  if (can('stacks')) {
    it('gives the stack of a run while it lasts, at a limited rate', async () => {
      const key = bench.key('stacked');
      const read = async (only = key) =>
        (await bench.client.read('stacks', { controller: bench.controller, key: only })).items;
      await bench.widget('stacked', { block: true });
      try {
        await eventually(async () => {
          const [run] = await read();
          assert.deepEqual(
            [run?.primary, run?.stacks.map(({ node, state }) => [node, state])],
            [key, [[undefined, 'waiting']]],
          );
          assert.ok(
            run!.stacks[0]!.frames.some(
              ({ file, line }) => /(Main\.java|sample\.go)$/.test(file ?? '') && line,
            ),
          );
        });
        const times = new Set<number>();
        for (let round = 0; round < 20; round++) times.add((await read())[0]!.at);
        const taken = [...times];
        assert.ok(
          taken.every((at, index) => index === 0 || at - taken[index - 1]! >= 500),
          String(taken),
        );
        assert.deepEqual(await read(bench.key('absent')), []);
      } finally {
        await release('stacked');
      }
      await eventually(async () => assert.deepEqual(await read(), []));
    });
  }
}
