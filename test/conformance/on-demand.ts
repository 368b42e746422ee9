import assert from 'node:assert/strict';
import { Diagnoser } from '../../src/rules/engine/live';
import { eventually } from '../../dev/eventually';
import { Bench, type Subject } from './subject';

const PLANTED = 'planted-before-9d41c7';

/** `start` gives an operator with `CACHEGLASS_HISTORY=attached`, from whose probe nobody has read. */
export function describeHistoryOnDemand(start: () => Promise<Subject>): void {
  const bench = new Bench();
  before(async () => {
    bench.subject = await start();
    await bench.api.apply(bench.manifest('Secret', 'early', { data: { password: btoa(PLANTED) } }));
    await bench.widget('early');
    await eventually(
      async () => assert.ok(await bench.api.get(bench.manifest('ConfigMap', 'early'))),
      120_000,
    );
    await bench.open(bench.subject);
  });
  after(async () => {
    bench.client?.close();
    await bench.subject?.operator.stop();
  });

  it('has the caches and the watches from before the first client, and says that the rest is missing', async () => {
    await eventually(async () => assert.ok((await bench.names({})).includes('early')));
    await bench.entry('watch', { source: bench.widgets }, ({ action }) => action === 'watch');
    const { items } = await bench.client.read('history', { type: 'event', source: bench.widgets });
    assert.ok(!items.some((entry) => entry.type === 'event' && entry.action === 'add'));
    assert.equal((await bench.client.read('info', {})).probe.late, true);
  });

  it('raises no alarm for what it did not see', async () => {
    assert.deepEqual(await new Diagnoser(bench.client).diagnose(), []);
  });

  it('records whole reconciles from then on', async () => {
    await bench.primary('early', ({ phase }) => assert.equal(phase, 'idle'));
    await bench.widget('early', { text: 'second' });
    const run = await bench.entry('reconcile', { primary: bench.key('early') }, ({ causes }) =>
      causes.some(({ source, action }) => source === bench.widgets && action === 'update'),
    );
    assert.ok(run.lookups.some(({ source }) => source === bench.maps));
    assert.ok(run.writes.some(({ plural, code }) => plural === 'configmaps' && code === 200));
  });

  it('knows the values of the Secrets that were cached before', async () => {
    await bench.widget('leaky', { fail: `login ${PLANTED}.` });
    await bench.primary('leaky', ({ lastError }) =>
      assert.match(JSON.stringify(lastError), /login <redacted>\./),
    );
  });
}
