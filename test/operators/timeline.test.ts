import assert from 'node:assert/strict';
import { loopRow } from '../../src/editor/timeline/event-rows';
import { VerdictTracker } from '../../src/live/verdicts';
import { scenarios, Stage } from '../bed/scenarios';

describe('The timeline of a real operator in a loop', () => {
  it('names the one field that keeps changing', async () => {
    const stage = await Stage.start(
      scenarios.filter(({ name }) => name === 'TimestampLoop'),
      'faulty',
    );
    const [scene] = stage.scenes;
    try {
      await scene.play();
      const connection = await stage.connect();
      const tracker = new VerdictTracker(connection.client);
      const row = await scene
        .until(async () => {
          const verdicts = await tracker.read();
          const [judged] = await verdicts.troubled(verdicts.state.controllers[0]);
          assert.ok(judged?.verdict.trouble?.kind === 'loop' && judged.verdict.trouble.loop.event?.changes);
          return loopRow(verdicts.state, judged, judged.verdict.trouble.loop);
        }, 40_000)
        .finally(() => connection.close());
      assert.equal(row.label, `ConfigMap ${scene.primaryKey} keeps changing`);
      const [field, ...others] = await row.children!(1);
      assert.deepEqual([field.label, others], ['data.renderedAt', []]);
      const [before, after] = field.description!.split(' → ');
      assert.notEqual(before, after);
    } finally {
      await stage.stop();
    }
  });
});
