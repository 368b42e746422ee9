import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import * as path from 'node:path';
import { ProbeClient } from '../../../src/live';
import type { State } from '../../../src/protocol/state';
import { sharedCluster } from '../../../dev/cluster';
import { eventually } from '../../../dev/eventually';
import {
  buildGo,
  GO_BUILD_TIMEOUT,
  type GoSample,
  type GoSampleOptions,
  launchGoSample,
  startGoSample,
} from '../../bed/go';
import type { Child } from '../../../dev/processes';
import { Relay } from '../../bed/relay';

describe('the Go probe, around the life of an operator', () => {
  const operators: Child[] = [];
  const clients: ProbeClient[] = [];
  const discoveryFile = ({ pid }: Child) => path.join(process.env.CACHEGLASS_DISCOVERY_DIR!, `${pid}.json`);

  async function start(
    options: GoSampleOptions,
  ): Promise<GoSample & { until(check: (state: State) => void): Promise<void> }> {
    const sample = await startGoSample(options);
    const client = new ProbeClient(sample.announcement);
    operators.push(sample.operator);
    clients.push(client);
    return { ...sample, until: (check) => eventually(async () => check(await client.read('state', {}))) };
  }

  before(function () {
    this.timeout(GO_BUILD_TIMEOUT);
    return buildGo('operator');
  });

  afterEach(async () => {
    for (const client of clients.splice(0)) client.close();
    await Promise.all(operators.splice(0).map((operator) => operator.stop()));
  });

  for (const [why, env, said] of [
    ['it is not enabled', { CACHEGLASS_ENABLE: '' }, []],
    [
      'its port is wrong',
      { CACHEGLASS_PORT: 'http' },
      ['[cacheglass] the probe is off: CACHEGLASS_PORT must be a number from 0 to 65535, not "http"'],
    ],
  ] as const) {
    it(`stays off, and the operator works, when ${why}`, async () => {
      const { api, group, namespace, operator } = await launchGoSample({ env });
      operators.push(operator);
      const metadata = { name: 'one', namespace };
      await api.apply({ apiVersion: `${group}/v1`, kind: 'Widget', metadata, spec: {} });
      await eventually(async () =>
        assert.ok(await api.get({ apiVersion: 'v1', kind: 'ConfigMap', metadata })),
      );
      assert.equal(existsSync(discoveryFile(operator)), false);
      assert.deepEqual(operator.output.match(/\[cacheglass\].*/g) ?? [], said);
    });
  }

  it('reports an API server that goes away, and that it is back', async () => {
    const cluster = await sharedCluster();
    const relay = await Relay.to(cluster.ports.api);
    try {
      const { until } = await start({
        kubeconfig: cluster.writeKubeconfig({ server: `https://127.0.0.1:${relay.port}` }),
      });
      const informers = ({ sources }: State) => sources.flatMap((source) => source.informers);
      await until(({ controllers }) => assert.ok(controllers[0]?.running));
      relay.refusing = true;
      relay.cut();
      await until((state) =>
        assert.ok(informers(state).every(({ connected, failing }) => !connected && failing)),
      );
      relay.refusing = false;
      await until((state) =>
        assert.ok(informers(state).every(({ connected, failing }) => connected && !failing)),
      );
    } finally {
      relay.close();
    }
  });

  it('takes its settings from the environment, and removes its file when the manager stops', async () => {
    const env = {
      CACHEGLASS_NAME: 'named',
      CACHEGLASS_TOKEN: 'a-token-of-our-own',
      CACHEGLASS_TAG: 'tagged',
    };
    const { announcement, operator, until } = await start({ env });
    assert.deepEqual([announcement.name, announcement.token, announcement.tag], Object.values(env));
    await until(({ controllers }) => assert.ok(controllers[0]?.running));
    await operator.stop('SIGTERM');
    assert.equal(existsSync(discoveryFile(operator)), false);
  });

  it('answers while a cache cannot sync, and keeps the token of the operator to itself', async () => {
    const cluster = await sharedCluster();
    const token = await cluster.api.account('go-denied', []);
    const { until } = await start({ kubeconfig: cluster.writeKubeconfig({ token }) });
    await until((state) => {
      const [informer] = state.sources.find(({ name }) => name === 'ConfigMap')?.informers ?? [];
      assert.deepEqual([informer?.synced, informer?.failing?.last.code], [false, 403]);
      assert.match(informer!.failing!.last.message!, /cannot list resource "configmaps"/);
      assert.deepEqual([state.controllers[0]?.running, state.controllers[0]?.type?.kind], [false, 'Widget']);
      assert.ok(!JSON.stringify(state).includes(token));
    });
  });

  it('shows the informers of several namespaces as one cache, with the selector that they really send', async () => {
    const { api } = await sharedCluster();
    const namespaces = [await api.namespace('go-a'), await api.namespace('go-b')];
    const { group, until } = await start({ namespaces, args: ['-scenario=selector', '-fixed'] });
    for (const namespace of namespaces)
      await api.apply({
        apiVersion: `${group}/v1`,
        kind: 'Widget',
        metadata: { name: 'one', namespace },
        spec: {},
      });
    await until(({ sources, controllers }) => {
      const maps = sources.find(({ name }) => name === 'ConfigMap');
      assert.deepEqual(
        [maps?.namespaces, maps?.labelSelector, maps?.informers.map(({ size }) => size)],
        [namespaces, 'made-by=sample', [1, 1]],
      );
      assert.deepEqual([controllers[0]?.inputs.length, controllers[0]?.phases], [3, { idle: 2 }]);
    });
  });

  it('tells the leader from a standby', async () => {
    const leader = await start({ args: ['-elect'] });
    await leader.until(({ leadership, controllers }) =>
      assert.deepEqual([leadership, controllers[0]?.running], ['leader', true]),
    );
    const standby = await start({ args: ['-elect'], group: leader.group, namespaces: [leader.namespace] });
    await standby.until(({ leadership, controllers }) =>
      assert.deepEqual(
        [leadership, controllers[0]?.running, controllers[0]?.type?.kind],
        ['standby', false, 'Widget'],
      ),
    );
  });
});
