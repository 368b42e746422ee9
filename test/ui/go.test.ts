import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import * as path from 'node:path';
import { sharedCluster } from '../../dev/cluster';
import { Workbench } from '../bed/editor-workbench';
import { buildGo, GO_BUILD_TIMEOUT, type GoSample, startGoSample } from '../bed/go';
import { goProject } from '../bed/go-projects';
import { writeTree } from '../bed/projects';

describe('Go in the installed extension', () => {
  let [ui, sample, folder] = [] as unknown as [Workbench, GoSample, string];

  before(async function () {
    this.timeout(GO_BUILD_TIMEOUT);
    await buildGo('operator');
    folder = writeTree(
      goProject({ reconcile: 'r.List(ctx, &corev1.PodList{}, client.MatchingFields{"spec.nodeName": "a"})' }),
    );
    sample = await startGoSample({ args: ['-scenario=selector'], env: { CACHEGLASS_NAME: 'go-operator' } });
    const { api, group, namespace } = sample;
    await api.apply({
      apiVersion: `${group}/v1`,
      kind: 'Widget',
      metadata: { name: 'one', namespace },
      spec: {},
    });
    ui = await Workbench.open(folder, {
      settings: { 'cacheglass.kubeconfig': (await sharedCluster()).kubeconfig },
    });
  });

  afterEach(async function () {
    if (this.currentTest?.state === 'failed') await ui?.screenshots('go-failed');
  });

  after(() => Promise.all([ui?.close(), sample?.operator.stop()]));

  it('adds the probe to a project, which keeps its diagnostics', async () => {
    await ui.command('Cacheglass: Add Probe to Go Project');
    const copied = (file: string) => existsSync(path.join(folder, 'third_party', 'cacheglass', file));
    await ui.page
      .locator('.multiDiffEditor .view-line', { hasText: 'ctrlprobe.NewManager' })
      .first()
      .waitFor();
    await ui.screenshots('go-add-probe');
    assert.ok(!copied('.'));
    await ui.entry('Apply').click();
    await ui.toast(/Copied the probe to third_party\/cacheglass and changed main\.go/).waitFor();
    assert.match(readFileSync(path.join(folder, 'main.go'), 'utf8'), /ctrlprobe\.NewManager\(/);
    assert.deepEqual(['LICENSE', 'ctrlprobe', 'probe/go.mod'].map(copied), [true, true, false]);
    await ui.page.locator('.statusbar-item [aria-label*="Errors: 1"]').waitFor();
  });

  it('shows the wiring in the source', async () => {
    await ui.openSidebar();
    await ui.resizeSidebar(520);
    await ui.row('Widget', 'primary').waitFor();
    await ui.row('Pod', 'cached for reads').waitFor();
    await ui.row('Kinds').waitFor();
    await ui.screenshots('go-wiring');
  });

  it('shows a running Go operator and its selector', async () => {
    await ui.page.locator('.welcome-view').getByRole('button', { name: 'Attach to Operator' }).click();
    await ui.entry(`pid ${sample.operator.pid}`).click();
    await ui.row('go-operator', /live · controller-runtime 0\.25\.3/).waitFor();
    await ui.unfold('ConfigMap');
    await ui.row('made-by=another', 'label selector').waitFor();

    await ui.screenshots('go');
  });
});
