import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import * as path from 'node:path';
import { discover } from '../../src/live';
import { Workbench } from '../bed/editor-workbench';
import { eventually } from '../../dev/eventually';
import { FakeKubelet } from '../bed/fake-kubelet';
import { announcementOf } from '../../dev/java';
import { Lamps, PROBE_PORT } from '../bed/lamps';
import { temporaryFolder } from '../../dev/processes';

describe('attaching, in the installed extension', () => {
  const folder = temporaryFolder('workspace');
  let ui, lamps, kubelet, operator;

  /** Its rows move until the last section has answered. */
  async function openPicker() {
    await ui.command('Cacheglass: Attach to Operator');
    await ui.entry(`pid ${operator.pid}`).waitFor();
    await ui.page.locator('.quick-input-progress.active').waitFor({ state: 'hidden' });
  }

  afterEach(async function () {
    if (this.currentTest.state === 'failed') await ui.screenshots('attach-failure');
  });

  before(async () => {
    lamps = await Lamps.prepare();
    [ui, kubelet, operator] = await Promise.all([
      Workbench.open(folder, { env: { KUBECONFIG: lamps.kubeconfig } }),
      FakeKubelet.start(lamps.cluster),
      lamps.start({ agent: false }),
    ]);
    await lamps.light('desk');
  });

  after(async () => {
    kubelet?.stop();
    await Promise.all([ui?.close(), lamps?.stop()]);
  });

  it('loads the agent into a running JVM, after a confirmation', async () => {
    await openPicker();
    const entry = ui.entry(`pid ${operator.pid} · loads the agent`);
    await entry.waitFor();
    await ui.screenshots('attach-picker');
    await entry.click();
    const confirm = ui.page.getByRole('button', { name: 'Load Agent' });
    await confirm.waitFor();
    assert.deepEqual(
      (await discover()).filter(({ pid }) => pid === operator.pid),
      [],
    );
    await confirm.click();
    await ui.row('lamp-reconciler').waitFor();
    await ui.command('Cacheglass: Detach');
    await ui.row('lamp-reconciler').waitFor({ state: 'detached' });
  });

  it('follows a deployment behind a fake kubelet, asks once for its token, and saves it without', async () => {
    const { url, token } = await announcementOf(operator);
    const ports = { [PROBE_PORT]: Number(new URL(url).port) };
    const deployment = await lamps.deployProbed('lamps');
    const first = await kubelet.runPod(deployment, 'lamps-a', ports);
    const replica = (name) => ui.row('LampOperator', `pod/${name}`);

    await ui.command('Cacheglass: Attach to Pod or Deployment');
    await ui.choose('1/3', 'cacheglass');
    await ui.choose('2/3', lamps.namespace);
    await ui.entry('deployment · 0/1 ready').click();
    await ui.page.locator('.quick-input-message', { hasText: 'names no Secret' }).waitFor();
    await ui.input.fill(token);
    await ui.input.press('Enter');
    await replica('lamps-a').waitFor();

    await kubelet.runPod(deployment, 'lamps-b', ports);
    await replica('lamps-b').waitFor();
    await ui.screenshots('attach-replicas');
    await kubelet.removePod(first);
    await replica('lamps-a').waitFor({ state: 'detached' });

    await ui.command('Cacheglass: Save Target in Workspace');
    await eventually(() =>
      assert.deepEqual(JSON.parse(readFileSync(path.join(folder, '.vscode', 'settings.json'), 'utf8')), {
        'cacheglass.targets': [{ deployment: 'lamps', namespace: lamps.namespace, context: 'cacheglass' }],
      }),
    );
    await ui.command('Cacheglass: Detach');
    await replica('lamps-b').waitFor({ state: 'detached' });
    await eventually(() => assert.equal(kubelet.openForwards, 0));
    await openPicker();
    await ui.choose('Attach to Operator', 'deployment/lamps');
    await replica('lamps-b').waitFor();
  });

  it('offers the patch for a deployment without a probe', async () => {
    await lamps.deploy('bare');
    await ui.command('Cacheglass: Attach to Pod or Deployment');
    await ui.choose('1/3', 'cacheglass');
    await ui.choose('2/3', lamps.namespace);
    await ui.entry('no probe').click();
    await ui.entry('Generate the patch').click();
    await ui.editorText(/javaagent:\/opt\/cacheglass/).waitFor();
    await ui.screenshots('attach-patch');
  });

  it('offers the Operator Terminal as a terminal profile, and shows it', async () => {
    // The list stays empty if it opens before the editor has found its profiles.
    await eventually(async () => {
      await ui.command('Create New Terminal (With Profile)');
      await ui.entry('Operator Terminal').click({ timeout: 5000 });
    });
    await eventually(async () => {
      await ui.page.locator('.terminal-wrapper.active .xterm').click();
      await ui.page.keyboard.type('printenv JAVA_TOOL_OPTIONS > options\n');
      const options = () => readFileSync(path.join(folder, 'options'), 'utf8');
      await eventually(() => assert.match(options(), /-javaagent:.*cacheglass-agent/), 3000);
    });
  });
});
