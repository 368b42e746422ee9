import fc from 'fast-check';
import assert from 'node:assert/strict';
import { mock } from 'node:test';
import { Pacer, QUIET_MS } from '../../../src/editor/tree/pacer';

/** Runs a pacer on a fake clock. A write asks for a reading, which finds a heading at once and the row at its end. */
async function play(writes: number[], readingMs: number, headingAtOnce = true) {
  mock.timers.enable({ apis: ['setTimeout', 'Date'] });
  mock.method(performance, 'now', () => Date.now());
  const draws: { at: number; parts: string[]; upTo: number }[] = [];
  let [written, read, readings] = [-1, -1, 0];
  const pacer = new Pacer<string>(
    async () => {
      readings++;
      const found = written;
      if (found === read) return;
      if (headingAtOnce) pacer.add('heading');
      await new Promise((resolve) => readingMs < Infinity && setTimeout(resolve, readingMs));
      read = found;
      pacer.add('row');
    },
    (parts) => draws.push({ at: Date.now(), parts, upTo: read }),
  );
  try {
    while (Date.now() < Math.max(...writes) + 600) {
      if (writes.includes(Date.now())) {
        written = Date.now();
        pacer.request();
      }
      mock.timers.tick(1);
      for (let step = 0; step < 3; step++) await undefined;
    }
  } finally {
    pacer.dispose();
    mock.timers.reset();
    mock.restoreAll();
  }
  return { draws, readings };
}

describe("A view's pace", () => {
  it('draws every write within one gap and one reading, whole, and never faster than VS Code allows', async () => {
    const writes = fc.array(fc.nat(1500), { minLength: 1, maxLength: 60 });
    const property = fc.asyncProperty(writes, fc.integer({ min: 1, max: 80 }), async (times, readingMs) => {
      const { draws } = await play(times, readingMs);
      for (const time of times) {
        const lag = draws.find(({ upTo }) => upTo >= time)!.at - time;
        assert.ok(lag <= QUIET_MS + 2 * readingMs + 6, `The write at ${time} took ${lag} ms.`);
      }
      for (const [index, { at, parts }] of draws.entries()) {
        assert.deepEqual(parts, ['heading', 'row']);
        if (index > 0) assert.ok(at - draws[index - 1].at > 200);
      }
    });
    await fc.assert(property, { seed: 5, numRuns: 40 });
  });

  it('reads once for each redraw, however many writes there are', async () => {
    const everyTenMs = Array.from({ length: 200 }, (_, index) => index * 10);
    const { draws, readings } = await play(everyTenMs, 20);
    assert.equal(readings, draws.length);
    assert.equal(draws.length, 11);
  });

  it('reads just before each redraw, although writes come during a reading that has found nothing yet', async () => {
    const everyTenMs = Array.from({ length: 200 }, (_, index) => index * 10);
    const { draws, readings } = await play(everyTenMs, 40, false);
    assert.equal(readings, draws.length);
    for (const { at, upTo } of draws.slice(0, -1))
      assert.ok(at - upTo <= 55, `Drawn at ${at}, read at ${upTo}.`);
  });

  it('draws what it has while a reading hangs', async () => {
    const { draws } = await play([0], Infinity);
    assert.deepEqual(
      draws.map(({ parts }) => parts),
      [['heading']],
    );
  });
});
