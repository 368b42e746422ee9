import assert from 'node:assert/strict';
import { CONFLICT, FakeOperator, OWNER, PAGE, PRIMARY } from './fake-operator';

describe('live rules, on what only looks like a fault', () => {
  let operator: FakeOperator;
  beforeEach(() => (operator = new FakeOperator()));

  /** Gives what needs time the time. */
  async function settledRules() {
    await operator.rules();
    operator.wait(120_000);
    return operator.rules();
  }

  const conflict = () => operator.reconcile({ writes: [{ code: 409 }], error: CONFLICT });

  it('takes quick 409s for cache lag, and a lasting one for a fault', async () => {
    conflict();
    operator.wait(20);
    conflict();
    assert.deepEqual(await operator.rules(), []);
    assert.ok(operator.diagnoser.unsettled);
    operator.wait(2000);
    conflict();
    assert.deepEqual(await operator.rules(), ['create-conflict']);
    operator.reconcile();
    assert.deepEqual(await operator.rules(), []);
  });

  it('sees no create-conflict in a 409 that the code handles, or in one on an update', async () => {
    for (let count = 0; count < 3; count++) {
      operator.wait(2000);
      operator.reconcile({ writes: [{ code: 409 }] });
      operator.reconcile({ primary: 'shop/b', writes: [{ code: 409 }], error: { type: 'Other' } });
      operator.reconcile({ primary: 'shop/c', writes: [{ verb: 'update', code: 409 }], error: CONFLICT });
    }
    assert.deepEqual(await settledRules(), ['stale-write', 'reconcile-failing', 'reconcile-failing']);
  });

  it('lets an operator write an object that it does not mean to watch', async () => {
    operator.pages.labelSelector = 'watched';
    operator.reconcile({
      writes: [{ resourceVersion: '7' }, { key: 'shop/other', verb: 'patch', resourceVersion: '8' }],
    });
    assert.deepEqual(await settledRules(), []);
    operator.reconcile({ writes: [{ resourceVersion: '7', owners: [OWNER] }] });
    assert.deepEqual(await operator.rules(), ['selector-excludes-own-object']);
    operator.store(PAGE, { labels: { watched: '' } });
    assert.deepEqual(await operator.rules(), []);
  });

  describe('an object that is in the store, and not in the index', () => {
    beforeEach(() => {
      operator.reconcile({ writes: [{ resourceVersion: '7', owners: [OWNER] }] });
      operator.store(PAGE, { owners: [OWNER] });
      operator.event({ fate: 'ownWrite' });
    });

    it('is a fault at once in an operator, which is asked for the index first', async () => {
      assert.deepEqual(await operator.rules(), ['mapper-key-not-set']);
    });

    it('is a fault from the second frame of a recording, since the first may straddle a deletion', async () => {
      Object.assign(operator, { recordedFindings: [] });
      assert.deepEqual([await operator.rules(), await operator.rules()], [[], []]);
      operator.wait(100);
      assert.deepEqual(await operator.rules(), ['mapper-key-not-set']);
    });
  });

  it('knows an object as its own when the create is refused and an update follows', async () => {
    operator.pages.labelSelector = 'watched';
    operator.reconcile({
      lookups: [{}],
      writes: [{ code: 409 }, { verb: 'update', code: 200, resourceVersion: '7' }],
    });
    assert.deepEqual(await operator.rules(), ['selector-excludes-own-object']);
  });

  it('does not take an answer that the probe could not read for an object with no labels', async () => {
    operator.pages.labelSelector = 'watched';
    operator.reconcile({ lookups: [{ via: 'key', tried: [PAGE] }], writes: [{}] });
    assert.deepEqual(await settledRules(), []);
  });

  it('waits for an object that is stored to be mapped', async () => {
    operator.reconcile({ writes: [{ resourceVersion: '7', owners: [OWNER] }] });
    operator.store(PAGE, { owners: [OWNER] });
    assert.deepEqual(await operator.rules(), []);
    operator.index(PRIMARY, [PAGE]);
    assert.deepEqual(await settledRules(), []);
  });

  it('takes the failing runs of a key without its namespace for a symptom of the mapper', async () => {
    operator.store(PAGE, { owners: [OWNER] });
    operator.event({ primaries: ['site'] });
    const error = { type: 'Error', message: 'Not found' };
    for (let run = 0; run < 4; run++) {
      operator.wait(3000);
      operator.reconcile({ primary: 'site', error });
    }
    operator.primary('site', { cached: false, phase: 'retrying', lastError: error });
    const [cause, symptom] = await operator.diagnoser.diagnose();
    assert.deepEqual([cause.rule, symptom.causedBy], ['mapper-scope-mismatch', 'mapper-scope-mismatch']);
    assert.doesNotMatch(symptom.message, /deleted/);
  });

  it('drops the failures of a deleted primary once nothing will run it again', async () => {
    const error = { type: 'Error', message: 'Not found' };
    for (let run = 0; run < 4; run++) {
      operator.wait(3000);
      operator.reconcile({ error });
    }
    operator.primary(PRIMARY, { cached: false, phase: 'retrying', lastError: error });
    assert.deepEqual(await operator.rules(), ['reconcile-failing']);
    operator.primary(PRIMARY, { cached: false, phase: 'idle', lastError: error });
    assert.deepEqual(await settledRules(), []);
  });

  it('does not blame the scope for the children of a deleted primary, or of a namesake of another kind', async () => {
    operator.store(PAGE, { owners: [{ ...OWNER, name: 'gone' }] });
    operator.index('shop/gone', [PAGE]);
    operator.store('shop/other', { owners: [{ ...OWNER, kind: 'Node' }] });
    operator.index('site', ['shop/other']);
    assert.deepEqual(await settledRules(), []);
    operator.store('shop/other', { owners: [OWNER] });
    assert.deepEqual(await operator.rules(), ['mapper-scope-mismatch']);
  });

  it('lets the Pods of a StatefulSet map to the primary that it is named after', async () => {
    const owners = [{ ...OWNER, kind: 'StatefulSet', uid: 'set' }];
    operator.reconcile();
    operator.store(PAGE, { owners });
    operator.index(PRIMARY, [PAGE]);
    operator.event({ owners, primaries: [PRIMARY] });
    assert.deepEqual(await settledRules(), []);
  });

  it('gives the garbage collector a minute for the children of a primary that was made again', async () => {
    const owners = [{ ...OWNER, uid: 'earlier' }];
    operator.reconcile();
    operator.store(PAGE, { owners });
    operator.event({ owners, primaries: [PRIMARY] });
    assert.deepEqual(await operator.rules(), []);
    assert.deepEqual(await settledRules(), ['mapper-wrong-primary']);
  });

  it('lets a lookup be empty when the primary names nothing in the cache', async () => {
    const creationTimestamp = '2020-01-01T00:00:00Z';
    const lookUp = (spec: object) => {
      operator.reconcile({ lookups: [{}] });
      operator.store(PRIMARY, { creationTimestamp, body: { spec } }, 'sites');
      return operator.rules();
    };
    operator.controller.inputs[1].mapper = { kind: 'custom' };
    operator.store(PAGE, { creationTimestamp });
    assert.deepEqual(await lookUp({ layout: 'page', configRef: { name: 'absent' } }), []);
    assert.deepEqual(await lookUp({ configRef: { name: 'page' } }), ['missing-primary-to-secondary-mapper']);
  });

  it('does not take a list with a limit for equal objects', async () => {
    operator.reconcile({ lookups: [{ via: 'list', foundCount: 20, returnedCount: 1 }] });
    assert.deepEqual(await operator.rules(), []);
  });

  it('lets cleanup wait, and fail during an outage', async () => {
    const deleting = {
      deletionTimestamp: new Date(operator.state.now).toISOString(),
      finalizers: [operator.controller.finalizer],
    };
    operator.reconcile({ kind: 'cleanup' });
    operator.primary(PRIMARY, { ...deleting, lastRunAt: operator.state.now });
    operator.primary('shop/b', {
      ...deleting,
      phase: 'retrying',
      attempt: 4,
      lastError: { type: 'java.net.ConnectException' },
    });
    operator.watchError({ message: 'Connection refused' });
    operator.primary('shop/c', { ...deleting, finalizers: ['someone/else'] });
    assert.deepEqual(await settledRules(), []);
  });

  it('does not say that cleanup never ran when the probe came late', async () => {
    operator.primary(PRIMARY, {
      deletionTimestamp: new Date(operator.state.now).toISOString(),
      finalizers: [operator.controller.finalizer],
    });
    assert.deepEqual(await settledRules(), ['deletion-stuck']);
    operator.snapshot.info.probe.late = true;
    assert.deepEqual(await settledRules(), []);
  });

  describe('reconciles that keep writing', () => {
    function write(runs: number, pause: number, cause: (version: number) => object) {
      for (let version = 1; version <= runs; version++) {
        operator.wait(pause);
        operator.reconcile({
          causes: [cause(version)],
          writes: [{ verb: 'update', resourceVersion: `${version}` }],
        });
      }
      return operator.rules();
    }
    const echo = (version: number) => ({ kind: 'event', key: PAGE, resourceVersion: `${version - 1}` });

    it('are a loop when each is caused by the last, until they stop', async () => {
      assert.deepEqual(await write(20, 500, echo), ['reconcile-loop']);
      operator.wait(5000);
      assert.deepEqual(await operator.rules(), []);
    });

    it('are not when they are a short burst', async () => assert.deepEqual(await write(20, 50, echo), []));

    it('are not on a schedule', async () =>
      assert.deepEqual(await write(20, 500, () => ({ kind: 'schedule' })), []));

    it('are not when someone else changes the object in between', async () => {
      assert.deepEqual(await write(20, 500, (version) => echo(version + 1000)), []);
    });
  });
});
