import assert from 'node:assert/strict';
import { cacheglass, cacheglassJson } from '../../bed/cli';
import { sharedCluster } from '../../../dev/cluster';
import { packageExtension } from '../../../dev/editor-server';
import { Workbench } from '../../bed/editor-workbench';
import { eventually } from '../../../dev/eventually';
import { FakeKubelet } from '../../bed/fake-kubelet';
import { GO_BUILD_TIMEOUT, goFixture, type GoSample, startGoSample } from '../../bed/go';

describe('a Go operator in a pod, behind a fake kubelet', () => {
  let sample: GoSample, kubelet: FakeKubelet, flags: string[];

  before(async function () {
    this.timeout(GO_BUILD_TIMEOUT);
    const cluster = await sharedCluster();
    [sample, kubelet] = await Promise.all([startGoSample(), FakeKubelet.start(cluster)]);
    const { namespace, announcement } = sample;
    await kubelet.runProbed(namespace, 'widgets', announcement);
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

  it('is attached from the installed extension, with the token that its pod names', async () => {
    const { kubeconfig } = await sharedCluster();
    const ui = await Workbench.open(goFixture('operator'), {
      vsix: await packageExtension(),
      settings: { 'cacheglass.kubeconfig': kubeconfig },
    });
    try {
      await ui.openSidebar();
      await ui.command('Cacheglass: Attach to Pod or Deployment');
      await ui.choose('1/3', 'cacheglass');
      await ui.choose('2/3', sample.namespace);
      await ui.entry(/widgets.*deployment/).click();
      await ui.row(`${sample.namespace}/one`).waitFor();
      await ui.screenshots('go-pod');
    } finally {
      await ui.close();
    }
  });
});
