import assert from 'node:assert/strict';
import { Cluster } from '../../../dev/cluster';
import { JOSDK_5 } from '../../../dev/java';
import { connectCluster } from '../../../src/cluster';
import { explainSecondary, parseReference } from '../../../src/explain';
import { Diagnoser } from '../../../src/rules/engine/live';
import { Stage } from '../../bed/scenarios';

describe('a healthy operator with an informer on a second cluster', () => {
  it('gets no finding, and is told which cache was not compared', async () => {
    const second = await Cluster.start();
    const scenario = {
      name: 'SecondCluster',
      josdk: JOSDK_5,
      symptom: () => assert.fail('It has no fault.'),
    };
    try {
      await second.api.apply({
        apiVersion: 'v1',
        kind: 'ConfigMap',
        metadata: { name: 'far', namespace: 'default' },
      });
      const stage = await Stage.start([scenario], 'fixed', {
        jvmArgs: [`-Dsecond.kubeconfig=${second.kubeconfig}`],
      });
      const [scene] = stage.scenes;
      await scene.play();
      const { client, close } = await stage.connect();
      const link = await connectCluster(client, { kubeconfig: stage.cluster.kubeconfig });
      const diagnoser = new Diagnoser(client, link);
      try {
        const findings = await scene.until(async () => {
          const found = await diagnoser.diagnose();
          assert.equal(diagnoser.unsettled, false);
          return found;
        });
        assert.deepEqual([findings, diagnoser.coverage.checked.cachesCompared], [[], 1]);
        assert.match(
          diagnoser.coverage.notChecked.join(),
          /^The cache of ConfigMap was not compared .* another cluster/,
        );
        const question = {
          primary: parseReference(`Site/${scene.primaryKey}`),
          secondary: parseReference('cm/default/far'),
        };
        const { steps } = await explainSecondary(client, question, { link, findings });
        const statusOf = (id: string) => steps.find(({ step }) => step === id)?.status;
        assert.deepEqual([statusOf('exists'), statusOf('cached')], ['notChecked', 'ok']);
      } finally {
        diagnoser.close();
        close();
        await stage.stop();
      }
    } finally {
      await second.stop();
    }
  });
});
