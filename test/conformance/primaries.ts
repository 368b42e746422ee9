import assert from 'node:assert/strict';
import { eventually } from '../../dev/eventually';
import type { Bench } from './subject';

export function describePrimaries(bench: Bench): void {
  const keys = async (query: object) =>
    (await bench.client.read('primaries', { controller: bench.controller, ...query })).items.map(
      ({ key }) => key,
    );

  it('shows a run while it lasts', async () => {
    await bench.widget('slow', { block: true }, { labels: { pace: 'slow' } });
    await bench.primary('slow', ({ phase }) => assert.equal(phase, 'running'));
    assert.deepEqual(await keys({ labelSelector: 'pace=slow' }), [bench.key('slow')]);
    await eventually(async () => {
      assert.deepEqual(await keys({ phase: 'running' }), [bench.key('slow')]);
      const { controllers } = await bench.client.read('state', {});
      assert.equal(controllers.find(({ name }) => name === bench.controller)?.phases.running, 1);
    });
    await bench.widget('slow');
    await bench.primary('slow', ({ phase, lastRunAt }) => assert.ok(phase === 'idle' && lastRunAt));
  });

  it('shows a retry with its attempt, time and error, until a run succeeds', async () => {
    await bench.widget('flaky', { fail: 'out of order' });
    await bench.primary('flaky', ({ phase, attempt, nextRunAt, lastRunAt, lastError }) => {
      assert.equal(phase, 'retrying');
      assert.ok(attempt! >= 1 && nextRunAt! >= lastRunAt!);
      assert.match(JSON.stringify(lastError), /out of order/);
    });
    await bench.widget('flaky');
    await bench.primary('flaky', ({ phase, attempt, lastError }) =>
      assert.deepEqual([phase, attempt, lastError], ['idle', undefined, undefined]),
    );
  });

  it('forgets a primary that is deleted', async () => {
    await bench.api.delete(await bench.settled('brief'));
    await eventually(async () => assert.deepEqual(await keys({ contains: 'brief' }), []));
  });
}
