import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { JOSDK_5 } from '../../../dev/java';
import { connectCluster } from '../../../src/cluster';
import { explainReconcile, explainSecondary, parseReference } from '../../../src/explain';
import type { Connection } from '../../../src/live';
import { VerdictTracker } from '../../../src/live/verdicts';
import { namesType } from '../../../src/model/kinds';
import { type Scenario, type Scene, Stage } from '../../bed/scenarios';

const RBAC = 'rbac.authorization.k8s.io';

const held: Scenario = {
  name: 'HeldSecondaries',
  josdk: JOSDK_5,
  async prepare(scene) {
    await scene.grant('services', { apiGroups: [''], resources: ['services'] });
    const rules = [{ apiGroups: [''], resources: ['services'], verbs: ['get', 'list', 'watch'] }];
    const metadata = { name: `${scene.namespace}-services` };
    await scene.api.apply({ apiVersion: `${RBAC}/v1`, kind: 'ClusterRole', metadata, rules });
    await scene.api.patch(
      {
        apiVersion: 'apiextensions.k8s.io/v1',
        kind: 'CustomResourceDefinition',
        metadata: { name: `sites.${scene.group}` },
      },
      { spec: { names: { shortNames: ['st'] } } },
    );
  },
  provoke: (scene) => scene.create(),
  symptom: async (scene) => assert.ok((await scene.api.get(scene.primary))!.status?.seen),
};

describe('explain, on secondaries that were never made', () => {
  let scene: Scene;
  let connection: Connection;

  const link = () => connectCluster(connection.client, { kubeconfig: scene.stage.cluster.kubeconfig });
  const ask = async (kind: string, withCluster: boolean) =>
    explainSecondary(
      connection.client,
      {
        primary: parseReference(`Site/${scene.primaryKey}`),
        secondary: parseReference(`${kind}/${scene.primaryKey}`),
      },
      { link: withCluster ? await link() : { reason: 'None.' }, findings: [] },
    );

  before(async () => {
    [scene] = (await Stage.start([held], 'faulty')).scenes;
    await scene.play();
    connection = await scene.stage.connect();
  });

  after(async () => {
    connection.close();
    await scene.stage.stop();
  });

  for (const withCluster of [true, false]) {
    it(`follows one to the node that waits, ${withCluster ? 'with' : 'without'} the cluster`, async () => {
      const { answer, steps } = await scene.until(async () => {
        const explanation = await ask('Secret', withCluster);
        assert.equal(explanation.verdict?.state, 'waiting');
        return explanation;
      });
      assert.match(
        answer,
        /node key .* waits for gate, which is not ready: its ready postcondition Never is false/,
      );
      assert.match(steps.at(-1)!.subject!.code!.className!, /HeldSecondaries\$Never$/);
    });

    it(`follows one to the write that was refused, ${withCluster ? 'with' : 'without'} the cluster`, async () => {
      assert.match(
        (await ask('svc', withCluster)).answer,
        /tried to \w+ it \d+ s ago, and the API server refused \(403\) with .*forbidden/,
      );
    });
  }

  it('knows the short name of every built-in kind that this server has', async () => {
    const { cluster } = await link();
    const { groups } = await cluster!.get<{
      groups: { name: string; preferredVersion: { groupVersion: string } }[];
    }>('/apis');
    const builtIn = groups.filter(({ name }) => /^[^.]*$|\.k8s\.io$/.test(name));
    const paths = [
      ['', '/api/v1'],
      ...builtIn.map(({ name, preferredVersion }) => [name, `/apis/${preferredVersion.groupVersion}`]),
    ];
    const unknown: string[] = [];
    for (const [group, path] of paths) {
      const { resources } = await cluster!.get<{ resources: { kind: string; shortNames?: string[] }[] }>(
        path,
      );
      for (const { kind, shortNames = [] } of resources)
        unknown.push(...shortNames.filter((name) => !namesType(name, { kind, group })));
    }
    assert.deepEqual(unknown, []);
  });

  it("takes a custom kind's short name from the cluster", async () => {
    const question = { primary: parseReference(`st/${scene.primaryKey}`) };
    const explanation = await explainReconcile(connection.client, question, {
      link: await link(),
      findings: [],
    });
    assert.equal(explanation.question, `Why did Site ${scene.primaryKey} reconcile, or not?`);
  });

  it("does not take a user's edits, each answered by a patch that changes nothing, for a loop", async () => {
    const tracker = new VerdictTracker(connection.client);
    for (let edit = 0; edit < 60; edit++) {
      await scene.touch();
      await sleep(100);
      const verdicts = await tracker.read();
      assert.deepEqual(await verdicts.troubled(verdicts.state.controllers[0]), []);
    }
  });
});
