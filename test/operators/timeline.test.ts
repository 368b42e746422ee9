import assert from 'node:assert/strict';
import { findLoops } from '../../src/editor/timeline/loops';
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
      const loops = await scene
        .until(async () => {
          const { items } = await connection.client.read('history', {
            controller: scene.controller,
            primary: scene.primaryKey,
          });
          const found = findLoops(items.toReversed());
          assert.ok(found.length > 0, 'No loop.');
          return found;
        }, 40_000)
        .finally(() => connection.close());
      assert.deepEqual(
        loops.map(({ latest, fields }) => [latest.key, fields.length]),
        [[scene.primaryKey, 1]],
      );
      const [{ before, after }] = loops[0].fields;
      assert.notEqual(before, after);
    } finally {
      await stage.stop();
    }
  });
});
