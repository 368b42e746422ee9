import assert from 'node:assert/strict';
import { explainReconcile, parseReference } from '../../../src/explain';
import { FakeOperator, PAGE, PRIMARY } from '../rules/engine/live/fake-operator';

describe('why a primary did or did not reconcile', () => {
  let operator: FakeOperator;
  beforeEach(() => (operator = new FakeOperator({ progress: true })));

  const explain = async () =>
    explainReconcile(
      operator,
      { primary: parseReference(`Site/${PRIMARY}`) },
      { link: { reason: 'None.' }, findings: await operator.diagnoser.diagnose() },
    );

  it('shows how to name a primary to someone who left out its kind', () =>
    assert.rejects(
      explainReconcile(
        operator,
        { primary: parseReference(PRIMARY) },
        { link: { reason: '' }, findings: [] },
      ),
      /the kind "shop"\. The operator has: sites \(Site\)\. Write Kind\/name or Kind\/namespace\/name\.$/,
    ));

  it('tells a primary that never ran, one in its first run, and one whose run is no longer held', async () => {
    assert.equal((await explain()).answer, 'It has not run since the operator started.');
    operator.run(PRIMARY);
    assert.equal((await explain()).answer, 'Its first run has begun, and has not ended.');
    operator.primary(PRIMARY, { lastRunAt: operator.state.now - 5000 });
    assert.match((await explain()).answer, /^Its last run ended 5 s ago\./);
  });

  it('says of no primary that it or its cleanup never ran, once the probe has had to forget runs', async () => {
    const deletionTimestamp = new Date(operator.state.now - 600_000).toISOString();
    operator.primary(PRIMARY, { deletionTimestamp, finalizers: [operator.controller.finalizer] });
    operator.controller.forgotRuns = true;
    const { verdict, steps } = await explain();
    assert.deepEqual(
      [verdict.summary, steps.find(({ step }) => step === 'ran').status],
      ['unknown: no run kept', 'notChecked'],
    );
  });

  it('ends at a run that is stuck, with its finding', async () => {
    operator.run(PRIMARY);
    operator.wait(60_000);
    const { verdict, steps, findings } = await explain();
    assert.deepEqual(
      [verdict!.state, steps.at(-1)!.status, findings.map(({ rule }) => rule)],
      ['stuck', 'broken', ['reconcile-stuck']],
    );
  });

  it('names a change to an object that its last run read, which went to another primary', async () => {
    operator.reconcile({
      lookups: [{ via: 'reverseMapper', found: [PAGE], foundCount: 1, returnedCount: 1 }],
    });
    operator.wait(2000);
    operator.event({ action: 'update', controller: 'sites', primaries: ['shop/other'] });
    assert.match(
      (await explain()).answer,
      /^A change started no run: ConfigMap shop\/page changed .* to shop\/other/,
    );
  });

  it('names earlier failures, and a refusal that was caught, behind a run that succeeded', async () => {
    operator.reconcile({ error: { type: 'Error', message: 'No credit' } });
    operator.wait(9000);
    operator.reconcile({ writes: [{ code: 403 }] });
    assert.equal(
      (await explain()).steps.find(({ step }) => step === 'recent')!.message,
      '1 of its last 2 runs failed, the latest 9 s ago with "No credit". The API server refused to create configmaps shop/page (403), and the run went on.',
    );
  });
});
