import assert from 'node:assert/strict';
import fc from 'fast-check';
import { eventually } from '../../../../../dev/eventually';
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

  it('finds nothing in the last state of an operator that is out of reach, and says so', async () => {
    const operator = new FakeOperator();
    operator.reconcile(COLLAPSED);
    Object.assign(operator, { status: { kind: 'disconnected' } });
    assert.deepEqual(await operator.rules(), []);
    const { checked, notChecked } = operator.diagnoser.coverage;
    assert.deepEqual(
      [checked.controllers, notChecked],
      [0, ['The operator is not running, or is out of reach.']],
    );
  });

  it('names what it could not check', async () => {
    const operator = new FakeOperator();
    operator.snapshot.info.probe.late = true;
    operator.controller.unavailable = [{ what: 'workflows', reason: 'No such field' }];
    operator.pages.server = 'https://second.test';
    // A fake cluster, since a real one cannot be made to throttle on demand.
    operator.diagnoser.cluster = { list: () => assert.fail('Too many requests (429).') } as never;
    await eventually(async () => {
      await operator.rules();
      assert.deepEqual(operator.diagnoser.coverage, {
        checked: { controllers: 1, sources: 2, primaries: 1, cachesCompared: 0 },
        notChecked: [
          'The probe could not read the workflows of sites: No such field.',
          'The lookups and writes of some primaries of sites were not checked: they ran before the probe was attached. They are checked at their next reconcile.',
          'The cache of Site was not compared with the cluster: Too many requests (429).',
          'The cache of ConfigMap was not compared with the cluster: it reads another cluster, https://second.test.',
        ],
      });
    });
  });

  it('keeps a recorded finding unless it finds that very fault again', async () => {
    const operator = new FakeOperator();
    operator.reconcile(COLLAPSED);
    const [found] = await operator.diagnoser.diagnose();
    const other = { ...found, message: 'Another', subject: { ...found.subject, primaries: ['shop/other'] } };
    Object.assign(operator, { recordedFindings: [{ ...found, message: 'The same' }, other] });
    assert.deepEqual(await operator.diagnoser.diagnose(), [found, other]);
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
