import assert from 'node:assert/strict';
import fc from 'fast-check';
import { Diagnoser } from '../../../../../src/rules/engine/live';
import { CONFLICT, FakeOperator, OWNER, PAGE } from './fake-operator';

const COLLAPSED = { lookups: [{ foundCount: 20, returnedCount: 1 }] };

describe('Diagnoser', () => {
  it('forgets the history of an operator that has restarted', async () => {
    const operator = new FakeOperator();
    operator.reconcile(COLLAPSED);
    assert.deepEqual(await operator.rules(), ['equals-ignores-identity']);
    operator.snapshot.info = { ...operator.snapshot.info, instance: 'second' };
    operator.snapshot.history!.entries = [];
    assert.deepEqual(await operator.rules(), []);
  });

  it('does not take a run from before a gap for the latest', async () => {
    const operator = new FakeOperator();
    operator.reconcile(COLLAPSED);
    assert.deepEqual(await operator.rules(), ['equals-ignores-identity']);
    operator.overflow();
    operator.event({});
    assert.deepEqual(await operator.rules(), []);
  });

  it('is silent about what it cannot read, and reports the rest', async () => {
    const operator = new FakeOperator();
    operator.reconcile(COLLAPSED);
    operator.state.client!.statusType = 'GenericKubernetesResource';
    operator.snapshot.tables.clear();
    assert.deepEqual(await operator.rules(), ['unmerged-service-files']);
  });

  it('makes one finding of one fault on 20,000 primaries, with a bounded number of reads', async () => {
    const operator = new FakeOperator();
    for (let number = 0; number < 20_000; number++) {
      const [name, key] = [`site-${number}`, `shop/page-${number}`];
      operator.store(key, { owners: [{ ...OWNER, name }] });
      operator.index(name, [key]);
      operator.reconcile({
        primary: `shop/${name}`,
        lookups: [{}],
        writes: [{ key, code: 409 }],
        error: CONFLICT,
      });
    }
    const findings = await operator.diagnoser.diagnose();
    assert.deepEqual(
      findings.map(({ rule, causedBy }) => [rule, causedBy]),
      [
        ['mapper-scope-mismatch', undefined],
        ['create-conflict', 'mapper-scope-mismatch'],
      ],
    );
    assert.ok(
      findings.every(({ subject, message }) => subject!.primaries!.length <= 10 && message.length < 600),
    );
    assert.ok(operator.reads.length < 100, `${operator.reads.length} reads`);
  });

  it('stops reading about a healthy operator once it has seen a sample of its writes arrive', async () => {
    const operator = new FakeOperator();
    const keys = Array.from({ length: 500 }, (_, number) => `${PAGE}-${number}`);
    operator.index('shop/site', keys);
    for (const key of keys) {
      operator.store(key, { owners: [OWNER] });
      operator.reconcile({ writes: [{ key, resourceVersion: '7', owners: [OWNER] }] });
    }
    await operator.rules();
    operator.reads.length = 0;
    await operator.rules();
    assert.deepEqual(operator.reads.sort(), ['history', 'info', 'primaries', 'state']);
  });

  it('finds the same in a history, however many looks it took to read it', async () => {
    const steps: ((operator: FakeOperator) => void)[] = [
      (operator) => operator.reconcile(),
      (operator) => operator.reconcile(COLLAPSED),
      (operator) => operator.reconcile({ writes: [{ code: 409 }], error: CONFLICT }),
      (operator) =>
        operator.reconcile({ error: { type: 'IllegalStateException', message: 'More than 1 secondary' } }),
      (operator) => operator.watchError({ code: 410 }),
      (operator) => operator.watchError({ code: 403 }),
      (operator) => operator.watchError({}),
      (operator) => operator.relist(),
    ];
    const script = fc.array(
      fc.tuple(fc.constantFrom(...steps), fc.integer({ min: 1, max: 4 }), fc.boolean()),
      { maxLength: 12 },
    );
    await fc.assert(
      fc.asyncProperty(script, async (moves) => {
        const operator = new FakeOperator();
        for (const [step, times, look] of moves) {
          for (let count = 0; count < times; count++) {
            operator.wait(2000);
            step(operator);
          }
          if (look) await operator.rules();
        }
        assert.deepEqual(await operator.diagnoser.diagnose(), await new Diagnoser(operator).diagnose());
      }),
      { seed: 4, numRuns: 200 },
    );
  });
});
