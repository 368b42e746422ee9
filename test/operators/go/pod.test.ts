import assert from 'node:assert/strict';
import { cacheglass, cacheglassJson } from '../../bed/cli';
import { sharedCluster } from '../../bed/cluster';
import { eventually } from '../../bed/eventually';
import { FakeKubelet } from '../../bed/fake-kubelet';
import { GO_BUILD_TIMEOUT, type GoSample, startGoSample } from '../../bed/go';

describe('a Go operator in a pod, behind a fake kubelet', () => {
  let sample: GoSample, kubelet: FakeKubelet, flags: string[];

  before(async function () {
    this.timeout(GO_BUILD_TIMEOUT);
    const cluster = await sharedCluster();
    [sample, kubelet] = await Promise.all([startGoSample(), FakeKubelet.start(cluster)]);
    const { api, namespace, announcement } = sample;
    const labels = { app: 'widgets' };
    await api.apply({
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: { namespace, name: 'probe' },
      stringData: { token: announcement.token },
    });
    const env = [
      { name: 'CACHEGLASS_ENABLE', value: '1' },
      { name: 'CACHEGLASS_PORT', value: '7437' },
      { name: 'CACHEGLASS_TOKEN', valueFrom: { secretKeyRef: { name: 'probe', key: 'token' } } },
    ];
    const deployment = await api.apply({
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata: { namespace, name: 'widgets' },
      spec: {
        selector: { matchLabels: labels },
        template: {
          metadata: { labels },
          spec: { containers: [{ name: 'manager', image: 'widgets', env }] },
        },
      },
    });
    await kubelet.runPod(deployment, 'widgets-0', { 7437: Number(new URL(announcement.url).port) });
    flags = ['--kubeconfig', cluster.kubeconfig, '--operator-namespace', namespace];
  });

  after(async () => {
    kubelet?.stop();
    await sample?.operator.stop();
  });

  it('answers both questions through the port-forward', async () => {
    const { api, group, namespace } = sample;
    const widget = {
      apiVersion: `${group}/v1`,
      kind: 'Widget',
      metadata: { namespace, name: 'one' },
      spec: {},
    };
    await api.apply(widget);
    await eventually(async () => {
      const { code, json } = await cacheglassJson([
        'explain',
        'pod/widgets-0',
        'Widget/one',
        'ConfigMap/one',
        ...flags,
      ]);
      const steps = json.steps.map(({ step, status }: Record<string, string>) => `${step} ${status}`);
      assert.deepEqual(
        [code, steps],
        [
          0,
          ['exists', 'permitted', 'namespace', 'selector', 'watch', 'cached', 'mapped', 'returned'].map(
            (step) => `${step} ok`,
          ),
        ],
      );
    });

    await api.patch(widget, { metadata: { labels: { seen: 'yes' } } });
    await eventually(async () => {
      const { stdout } = await cacheglass(['explain', 'deployment/widgets', 'Widget/one', ...flags]);
      assert.match(stdout, /ran .* because ConfigMap .*one was added/);
      assert.match(stdout, /dropped .*Widget .*one changed.*GenerationChanged/);
    });
  });
});
