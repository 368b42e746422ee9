import assert from 'node:assert/strict';
import { fingerprint } from '../../../dev/tools';
import { javaProgram } from '../../../dev/java';
import { GO_BUILD_TIMEOUT } from '../../bed/go';
import { Lamps } from '../../bed/lamps';
import { assertProbed, Run, untouchedProject } from '../../bed/run';

describe('an untouched operator under `cacheglass run`', () => {
  it('has the agent in Java, and ends with the run', async () => {
    const lamps = await Lamps.prepare();
    const run = new Run([javaProgram('java'), '-XX:TieredStopAtLevel=1', ...(await Lamps.args())], {
      env: { KUBECONFIG: lamps.kubeconfig },
    });
    try {
      const { pid, client } = await run.operator();
      await lamps.light('desk');
      await lamps.expectCached(client, ['desk']);
      process.kill(run.pid, 'SIGTERM');
      assert.deepEqual(await run.exited, [143, null]);
      assert.throws(() => process.kill(pid, 0));
    } finally {
      await run.stop();
    }
  });

  it('has the probe in each manager in Go, and the project stays as it was', async function () {
    this.timeout(GO_BUILD_TIMEOUT);
    const project = untouchedProject();
    const before = fingerprint([project]);
    // To vet the dependencies for the first time takes minutes.
    const make = (argument: string) => ['make', '--old-file=vet', 'run', `ARGS=${argument}`];
    const { state, output } = await assertProbed(make, project);
    assert.deepEqual(state.framework, { name: 'controller-runtime', version: '0.25.3' });
    assert.match(output, /Stopped in good order/);
    assert.equal(fingerprint([project]), before);
  });
});
