import assert from 'node:assert/strict';
import { cacheglassJson } from '../../bed/cli';
import { eventually } from '../../../dev/eventually';
import { seeds, Stage } from '../../bed/scenarios';

describe('an operator that went wrong before it had the agent', () => {
  it('is diagnosed by its pid when its watch is stuck on 410', async () => {
    const stage = await Stage.start([seeds.fatJar], 'faulty', { agent: false });
    try {
      await stage.scenes[0].play();
      await eventually(async () => {
        const { json } = await cacheglassJson(['diagnose', stage.operator.pid]);
        assert.deepEqual(json.findings.map(({ rule }) => rule).sort(), [
          'unmerged-service-files',
          'watch-stuck-expired',
        ]);
      });
    } finally {
      await stage.stop();
    }
  });
});
