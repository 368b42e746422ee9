import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import type { Reader } from '../../../src/live';
import { Cluster } from '../../../dev/cluster';
import { temporaryFolder } from '../../../dev/processes';
import { Observer, type Scene, Stage } from '../../bed/scenarios';
import { isDeleted } from '../../bed/scenarios/checks';
import { healthy } from '../../bed/scenarios/healthy';

/** Asks the probe everything that a client can ask, and gives the number of objects that it opened. */
async function readEverything(reader: Reader): Promise<number> {
  const { sources, controllers } = await reader.read('state', {});
  let opened = 0;
  for (const { id: source, indexes, temporarySize } of sources) {
    await reader.read('namespaces', { source });
    for (const layer of temporarySize === undefined
      ? (['store'] as const)
      : (['store', 'temporary'] as const)) {
      for (const { key } of (await reader.read('objects', { source, layer })).items) {
        await reader.read('object', { source, key, layer });
        opened++;
      }
    }
    await reader.read('objects', { source, labelSelector: 'managed-by' });
    for (const { name: index } of indexes.filter(({ status }) => status === 'used')) {
      for (const by of ['value', 'object'] as const) await reader.read('index', { source, index, by });
    }
  }
  for (const { name: controller } of controllers) {
    await reader.read('primaries', { controller });
    await reader.read('nodes', { controller });
  }
  await reader.read('history', {});
  return opened;
}

describe("the API server's audit log", () => {
  const folder = temporaryFolder('audit');
  const log = path.join(folder, 'audit.log');
  let cluster: Cluster;

  before(async () => {
    const policy = path.join(folder, 'policy.json');
    const rules = [{ level: 'Metadata', userGroups: ['system:serviceaccounts'] }];
    writeFileSync(policy, JSON.stringify({ apiVersion: 'audit.k8s.io/v1', kind: 'Policy', rules }));
    cluster = await Cluster.start({
      apiserverArgs: [`--audit-policy-file=${policy}`, `--audit-log-path=${log}`],
    });
  });
  after(() => cluster.stop());

  /** In sorted order, without what differs between two namespaces. */
  function requestsOf({ stage, namespace }: Scene): string[] {
    return readFileSync(log, 'utf8')
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line))
      .filter((event) => event.stage === 'RequestReceived' && event.user.username.endsWith(stage.account))
      .map(
        ({ verb, requestURI }) =>
          `${verb} ${requestURI.replaceAll(namespace, 'NAME').replace(/(resourceVersion|timeoutSeconds)=\d+/g, '$1=N')}`,
      )
      .sort();
  }

  /** Takes one step at a time, and lets the operator go quiet after each, so that no two events are merged. */
  async function live(scene: Scene, look: () => Promise<unknown>): Promise<string[]> {
    const quiet = async () => {
      await look();
      let [count, since] = [-1, 0];
      await scene.until(() => {
        const now = requestsOf(scene).length;
        if (now !== count) [count, since] = [now, Date.now()];
        assert.ok(Date.now() - since > 1500);
      });
    };
    await scene.until(() => assert.match(scene.log, /Started/));
    await quiet();
    for (const step of [
      () => scene.create(),
      () => scene.touch(),
      () => scene.api.patch(scene.object('Secret'), { stringData: { renewed: 'yes' } }),
      () => scene.api.delete(scene.object('ConfigMap')),
    ]) {
      await step();
      await scene.reconciled();
      await quiet();
    }
    await scene.api.delete(scene.primary);
    await scene.until(() => isDeleted(scene));
    await quiet();
    return requestsOf(scene);
  }

  it('shows the same requests with and without the probe, bounded cache included', async () => {
    const [plain, probed] = await Promise.all(
      [false as const, ''].map((agent) => Stage.start([healthy], 'fixed', { cluster, agent })),
    );
    const observer = new Observer(probed);
    const { client, close } = await probed.connect();
    try {
      let opened = 0;
      const [without, withProbe] = await Promise.all([
        live(plain.scenes[0], async () => undefined),
        live(probed.scenes[0], async () => (opened += await readEverything(client))),
      ]);
      assert.deepEqual(withProbe, without);
      assert.ok(
        without.includes('get /api/v1/namespaces/NAME/secrets/NAME'),
        'The bounded store never missed.',
      );
      assert.ok((await client.read('state', {})).sources.some(({ bounded, size }) => bounded && size === 1));
      assert.ok(opened >= 12, `Only ${opened} objects were opened.`);
      console.log(`    ${without.length} requests from each`);
    } finally {
      close();
      await observer.stop();
      await Promise.all([plain.stop(), probed.stop()]);
    }
  });
});
