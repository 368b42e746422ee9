import assert from 'node:assert/strict';
import { cpSync, readdirSync } from 'node:fs';
import * as path from 'node:path';
import { openRecording } from '../../src/live';
import { packageFile } from '../../src/package-files';
import { sharedCluster } from '../../dev/cluster';
import { packageExtension } from '../../dev/editor-server';
import { Workbench } from '../bed/editor-workbench';
import { JOSDK_5 } from '../../dev/java';
import { temporaryFolder } from '../../dev/processes';
import { startSample } from '../conformance/jvm';
import { Bench } from '../conformance/subject';

describe('a tour of an operator that was started without the agent', () => {
  const bench = new Bench();
  const folder = temporaryFolder('tour');
  let ui: Workbench;

  before(async () => {
    for (const part of ['common', 'v5']) {
      cpSync(packageFile('test', 'fixtures', 'probe', part), path.join(folder, 'src', 'main', 'java'), {
        recursive: true,
      });
    }
    const [{ kubeconfig }, vsix] = await Promise.all([sharedCluster(), packageExtension()]);
    await bench.open(await startSample(JOSDK_5, { late: true }));
    ui = await Workbench.open(folder, { vsix, settings: { 'cacheglass.kubeconfig': kubeconfig } });
    ui.page.setDefaultTimeout(40_000);
    await ui.openSidebar();
    await ui.resizeSidebar(480);
    await ui.command('Cacheglass: Attach to Operator');
    await ui.entry(`pid ${bench.subject.operator.pid}`).click();
    await ui.row('widgets').waitFor();
  });

  afterEach(async function () {
    if (this.currentTest?.state !== 'failed') return;
    await ui.screenshots(`tour-failed-${this.currentTest.title.split(' ')[0]}`);
    await ui.page.keyboard.press('Escape');
  });

  after(async () => {
    bench.client?.close();
    await Promise.all([ui?.close(), bench.subject?.operator.stop()]);
  });

  it('shows a polling source, and a cleanup that waits, in the tree and the graph', async () => {
    await ui.row('Licence').waitFor();
    await bench.api.delete(await bench.settled('leaving', { holdDelete: true }));
    await ui.clickRow(bench.key('leaving'), 'deleting');
    await ui.unfold(bench.key('leaving'));
    await ui.row('account', 'not deleted yet').waitFor();
    await ui.row('config', 'waiting for account').waitFor();
    await ui.command('Cacheglass: Show Workflow Graph');
    await ui.webview.getByText('waiting for account').first().waitFor();
    await ui.screenshots('tour-cleanup');
  });

  it('puts live counts on the source', async () => {
    await bench.settled('staying');
    await ui.openFile('WidgetReconciler.java');
    await ui.editorText('package sample').waitFor();
    await ui.page.keyboard.press('Control+g');
    await ui.input.fill(':56');
    await ui.input.press('Enter');
    await ui.page.locator('.codelens-decoration', { hasText: '2 primaries' }).waitFor();
    await ui.page.locator('.view-line span').getByText('unwatched').last().click();
    await ui.command('Show or Focus Hover');
    await ui.page.locator('.monaco-hover', { hasText: /matches\s0\scached\sSecret/ }).waitFor();
    await ui.screenshots('tour-lenses');
  });

  it('finds an object by part of its name', async () => {
    await ui.command('Cacheglass: Find Object');
    await ui.entry('leaving').waitFor();
    await ui.input.fill('stay');
    await ui.entry('leaving').waitFor({ state: 'detached' });
    await ui.entry(/staying\s*ConfigMap/).click();
    await ui.editorText('kind: ConfigMap').waitFor();
  });

  it('records until stopped, and opens the file', async () => {
    await ui.command('Cacheglass: Save Recording');
    await ui.entry('Until I stop it').click();
    await ui.entry('Names and facts only').click();
    await ui.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
    await ui.toast(/[2-9] moments\. Cancel/).waitFor();
    await ui.page.locator('.notification-toast').getByRole('button', { name: 'Cancel' }).click();
    await ui.toast(/Saved \d+ moments/).waitFor();
    await ui.page.locator('.notification-toast').getByRole('button', { name: 'Open' }).click();
    await ui.page.locator('.sidebar .monaco-list-row', { hasText: 'recorded' }).first().waitFor();
    await ui.screenshots('tour-recording');
    assert.equal(await ui.page.locator('.notification-toast .codicon-error').count(), 0);
    const file = readdirSync(folder).find((name) => name.endsWith('.cacheglass'))!;
    assert.ok((await openRecording(path.join(folder, file))).times.length > 1);
  });

  it('has a walkthrough', async () => {
    await ui.command('Welcome: Open Walkthrough');
    await ui.entry('Get Started with Cacheglass').click();
    await ui.page.getByText('Explore a recorded operator').first().waitFor();
    await ui.screenshots('tour-walkthrough');
  });
});
