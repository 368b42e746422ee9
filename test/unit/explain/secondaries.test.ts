import assert from 'node:assert/strict';
import { explainSecondary, parseReference } from '../../../src/explain';
import { FakeOperator, PAGE, PRIMARY } from '../rules/engine/live/fake-operator';

describe('why a primary cannot see an object', () => {
  let operator: FakeOperator;
  beforeEach(() => (operator = new FakeOperator()));

  const explain = async (secondary: string) =>
    explainSecondary(
      operator,
      { primary: parseReference(`Site/${PRIMARY}`), secondary: parseReference(secondary) },
      { link: { reason: 'None.' }, findings: [] },
    );

  it('says that it can when a read by key returned an object that was mapped to no primary', async () => {
    operator.pages.indexes = [];
    operator.store(PAGE);
    operator.event({ fate: 'unmapped' });
    operator.wait(1000);
    operator.reconcile({
      lookups: [{ via: 'key', tried: [PAGE], found: [PAGE], foundCount: 1, returnedCount: 1 }],
    });
    assert.match((await explain(`ConfigMap/${PAGE}`)).answer, /^It can\./);
  });

  it("takes a name for one in the primary's namespace, although others have it too", async () => {
    for (const namespace of ['east', 'west']) operator.store(`${namespace}/page`);
    operator.reconcile({ lookups: [{ via: 'key', tried: [PAGE] }] });
    const { question, answer } = await explain('ConfigMap/page');
    assert.match(question, /see ConfigMap shop\/page/);
    assert.match(answer, /The last run looked for it .* and did not create it/);
  });
});
