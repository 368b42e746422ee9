import assert from 'node:assert/strict';
import { connectCluster } from '../../../src/cluster';
import { podTarget } from '../../../src/cluster/pods';
import { attach, localTarget } from '../../../src/live';
import { Diagnoser } from '../../../src/rules/engine/live';
import { Cluster } from '../../../dev/cluster';
import { eventually } from '../../../dev/eventually';
import { FakeKubelet } from '../../bed/fake-kubelet';
import { buildGo, GO_BUILD_TIMEOUT } from '../../bed/go';
import { samples } from '../../bed/samples';
import { Sidebar } from '../../bed/sidebar';
import { Watched } from './watched';

describe('faults in the cluster', () => {
  const benches = Object.entries(samples).map(([language, start]) => ({
    language,
    start,
    bench: new Watched(),
  }));
  const onBoth = <T>(step: (bench: Watched) => Promise<T>) =>
    Promise.all(benches.map(({ bench }) => step(bench)));
  let cluster: Cluster, kubelet: FakeKubelet;

  before(async function () {
    this.timeout(GO_BUILD_TIMEOUT);
    [cluster] = await Promise.all([Cluster.start(), buildGo('operator')]);
    kubelet = await FakeKubelet.start(cluster);
    for (const { start, bench } of benches) {
      const subject = await start({ cluster });
      await bench.watch(subject, localTarget(subject.announcement));
    }
  });

  after(async () => {
    kubelet?.stop();
    await onBoth((bench) => bench.close());
    await cluster?.stop();
  });

  it('the API server goes away: both operators show failing watches, are blamed for nothing, and catch up', async () => {
    const { kubeconfig } = cluster;
    const caches = (bench: Watched) => bench.sidebar.rows(bench.controller, 'Caches');
    const maps = async (bench: Watched) =>
      (await caches(bench)).find(
        ({ label, description }) => label === 'ConfigMap' || description?.endsWith(' · ConfigMap'),
      )!.description!;
    const diagnosers = await onBoth(
      async ({ sidebar: { session } }) =>
        new Diagnoser(session, { cluster: (await connectCluster(session, { kubeconfig })).cluster }),
    );
    const blamed: string[] = [];
    const diagnose = async () => {
      for (const diagnoser of diagnosers) {
        const findings = await diagnoser.diagnose();
        blamed.push(...findings.filter(({ severity }) => severity !== 'hint').map(({ message }) => message));
      }
    };
    try {
      await cluster.stopApiServer();
      await onBoth(async (bench) => {
        await eventually(async () => assert.match(await maps(bench), /(watch|list) failing for \d+ s/));
        await bench.says(/^live\n/);
        assert.match((await bench.shownMaps()).join(), /witness version/);
        const { reason } = await connectCluster(bench.sidebar.session, { kubeconfig });
        assert.ok(reason?.includes(`${cluster.ports.api}`), reason);
      });
      await diagnose();
      await cluster.startApiServer();
      await diagnose();
      await onBoth(async (bench) => {
        await bench.recovers();
        await eventually(async () => assert.doesNotMatch(await maps(bench), /failing|expired/));
      });
      await diagnose();
      assert.deepEqual(blamed, []);
    } finally {
      for (const diagnoser of diagnosers) diagnoser.close();
    }
  });

  for (const { language, bench } of benches) {
    it(`the port-forward to a ${language} operator drops, behind a fake kubelet`, async () => {
      const { namespace } = bench.subject;
      const pod = await kubelet.runProbed(namespace, 'sample', bench.subject.announcement);
      bench.sidebar.session.close();
      bench.sidebar = new Sidebar(
        await attach(podTarget({ kubeconfig: cluster.kubeconfig, namespace, name: pod.metadata.name })),
      );
      await bench.recovers();
      const shown = await bench.shownMaps();
      kubelet.refusing = true;
      try {
        kubelet.dropForwards();
        await bench.says(/^disconnected · \d+ s old[^]*Could not forward the port/);
        await bench.keepsReconciling();
        assert.deepEqual(await bench.shownMaps(), shown);
      } finally {
        kubelet.refusing = false;
      }
      await bench.recovers();
    });
  }
});
