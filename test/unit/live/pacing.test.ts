import assert from 'node:assert/strict';
import fc from 'fast-check';
import { attach, NotKeptError, urlTarget } from '../../../src/live';
import { TokenBucket } from '../../../src/live/token-bucket';
import { LastState } from '../../../src/live/snapshot/last-state';
import { eventually } from '../../../dev/eventually';
import { changedEvent, fakeProbe, TOKEN } from './fake-probe';

describe('what a client asks of a busy operator', () => {
  it('never exceeds the burst and the steady rate, and refuses nothing that fits them', () => {
    const requests = fc.array(fc.record({ wait: fc.nat(300), amount: fc.nat(12) }));
    fc.assert(
      fc.property(requests, (steps) => {
        const allowance = new TokenBucket(10, 32);
        let [now, left] = [0, 10];
        for (const { wait, amount } of steps) {
          now += wait;
          left = Math.min(10, left + wait / 32);
          assert.equal(allowance.take(amount, now), amount <= left);
          if (amount <= left) left -= amount;
        }
      }),
      { seed: 8 },
    );
  });

  it('tells of every change but reads the state for few, and catches up afterwards (fake)', async () => {
    const CHANGES = 500;
    let [reads, version, told] = [0, 0, 0];
    let send;
    const probe = await fakeProbe({
      state(_, response) {
        reads++;
        response.end(JSON.stringify({ now: version, controllers: [], sources: [] }));
      },
      events(_, response) {
        send = (fields) => response.write(changedEvent(fields));
        const timer = setInterval(send, 20);
        response.on('close', () => clearInterval(timer));
      },
    });
    const session = await attach(urlTarget(probe.url, TOKEN));
    try {
      const toldWith = new Set();
      session.onChange(({ sources }) => {
        if (!sources.includes('books')) return;
        told++;
        toldWith.add(session.state.now);
      });
      await eventually(() => assert.ok(send));
      for (let change = 0; change < CHANGES; change++) send({ sources: ['books'] });
      await eventually(() => assert.ok(told >= CHANGES));
      assert.ok(reads < CHANGES / 5, `${reads} reads`);
      version = 1;
      send({ sources: ['books'] });
      await eventually(() => assert.ok(toldWith.has(1)));
    } finally {
      session.close();
      probe.close();
    }
  });

  it('takes the state that a caller has read for its own, while nothing changes (fake)', async () => {
    let reads = 0;
    const state = (_, response) =>
      response.end(JSON.stringify({ now: ++reads, controllers: [], sources: [] }));
    const probe = await fakeProbe({ state });
    const session = await attach(urlTarget(probe.url, TOKEN), { copyMs: 60_000 });
    try {
      await new Promise((resolve) => session.onChange(resolve));
      await eventually(async () => {
        const answer = await session.read('state', {});
        await eventually(() => assert.equal(session.state, answer), 500);
      });
    } finally {
      session.close();
      probe.close();
    }
  });

  describe('the copy that outlives the operator (fake)', () => {
    const CHANGE = { all: false, sources: ['books'], controllers: [], history: true };
    function fakeOperator(size: number) {
      const operator = { instance: 'one', version: 0, entries: 0, entriesSent: 0 };
      const numbers = (from, to) => Array.from({ length: Math.max(0, to - from) }, (_, i) => from + i + 1);
      const answers = {
        info: () => ({ instance: operator.instance }),
        state: () => ({ controllers: [], sources: [{ id: 'books', size, indexes: [] }] }),
        objects: () => ({
          items: numbers(0, size).map((n) => ({ key: `${n}`, resourceVersion: `${operator.version}` })),
        }),
        history({ limit, after = Math.max(0, operator.entries - limit) }) {
          const items = numbers(after, operator.entries).slice(0, limit);
          operator.entriesSent += items.length;
          return { items: items.map((seq) => ({ seq, type: 'other' })), lost: 0 };
        },
      };
      const last = new LastState();
      const reader = { read: async (route, query) => answers[route](query) };
      const copy = () => {
        last.note(CHANGE, operator.entries);
        return last.copy(reader);
      };
      return { operator, last, copy };
    }

    it('leaves out a table that changes too fast, rather than keep it out of date', async () => {
      const { operator, last, copy } = fakeOperator(400);
      let copies = 0;
      for (operator.version = 1; operator.version <= 100; operator.version++) {
        await copy();
        const page = await last.snapshot!.read('objects', { source: 'books' }).catch((error) => error);
        if (page instanceof NotKeptError) continue;
        assert.equal(page.items[0].resourceVersion, `${operator.version}`);
        copies++;
      }
      assert.ok(copies >= 15 && copies < 50, `${copies} copies`);
    });

    it('reads each entry of the history once, and starts again after a gap or a restart', async () => {
      const { operator, last, copy } = fakeOperator(1);
      const held = () => last.snapshot!.history!.entries.map(({ seq }) => seq);
      for (operator.entries of [2, 2, 5]) await copy();
      assert.deepEqual([held(), operator.entriesSent], [[1, 2, 3, 4, 5], 5]);
      operator.entries = 1000;
      await copy();
      assert.deepEqual([held().length, held()[0], held().at(-1)], [200, 801, 1000]);
      Object.assign(operator, { instance: 'two', entries: 2 });
      await copy();
      assert.deepEqual(held(), [1, 2]);
    });
  });
});
