import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import type { Api } from '../../dev/api';
import { sharedCluster } from '../../dev/cluster';
import { Workbench } from '../bed/editor-workbench';
import { eventually } from '../../dev/eventually';
import {
  compileExample,
  copyExample,
  defineWebsites,
  deleteWebsite,
  makeServerReady,
  reconcilerOf,
  startExample,
  website,
} from '../../dev/example';
import { announcementOf } from '../../dev/java';
import { type Child, temporaryFolder } from '../../dev/processes';

const NAME = '<i>route</i> $(bug)';
const ERROR = '<img src=x onerror=alert(1)> **no** [run](command:x)';

function edit(file: string, from: string, to: string): void {
  const text = readFileSync(file, 'utf8');
  assert.ok(text.includes(from), `${file} lacks ${from}`);
  writeFileSync(
    file,
    text.replace(from, () => to),
  );
}

describe('The workflow graph and the timeline', () => {
  let [ui, api, operator, folder, namespace] = [] as unknown as [Workbench, Api, Child, string, string];
  const card = (name: string) => ui.webview.locator(`.card[data-node=${JSON.stringify(name)}]`);
  const verdict = (text: string) => ui.webview.locator('.verdict', { hasText: text }).waitFor();
  const timelineRow = (text: string | RegExp) =>
    ui.page
      .locator('.sidebar .pane', { has: ui.page.locator('.pane-header', { hasText: 'Timeline' }) })
      .locator('.monaco-list-row', { hasText: text });

  before(async () => {
    folder = copyExample(temporaryFolder('graph'));
    edit(reconcilerOf(folder), 'name = "ingress"', `name = "${NAME}"`);
    edit(
      path.join(path.dirname(reconcilerOf(folder)), 'ContentDependent.java'),
      'return new ConfigMapBuilder()',
      'if (site.getSpec().html().startsWith("<img")) throw new IllegalStateException(site.getSpec().html());\nreturn new ConfigMapBuilder()',
    );
    const [cluster, classpath] = await Promise.all([sharedCluster(), compileExample(folder)]);
    api = cluster.api;
    await defineWebsites(api);
    namespace = await api.namespace('graph');
    for (const name of ['blog', 'shop'])
      await api.apply(website(namespace, name, { host: `${name}.example.com` }));
    operator = startExample(folder, classpath, cluster.kubeconfig);
    ui = await Workbench.open(folder, { settings: { 'cacheglass.kubeconfig': cluster.kubeconfig } });
  });

  afterEach(async function () {
    if (this.currentTest?.state === 'failed')
      await ui?.screenshots(`history-failed-${this.currentTest.title.split(' ', 2).join('-')}`);
  });

  after(async () => {
    await Promise.all([ui?.close(), operator?.stop()]);
    for (const name of ['blog', 'shop']) await deleteWebsite(api, namespace, name);
  });

  it('draws from source, and follows an edit', async () => {
    await ui.command('Cacheglass: Show Workflow Graph');
    assert.equal(await card(NAME).locator('.name').innerText(), NAME);
    assert.equal(await ui.webview.locator('.edge').count(), 3);
    edit(reconcilerOf(folder), 'dependsOn = "server"', 'dependsOn = {"server", "cache"}');
    await card('cache').getByText('No dependent has this name').waitFor();
    await ui.screenshots('graph-source');
    edit(reconcilerOf(folder), '{"server", "cache"}', '"server"');
    await card('cache').waitFor({ state: 'detached' });
  });

  it('keeps a picker open when the graph takes the focus late, until it is dismissed', async () => {
    // A fake of what VS Code does by itself on a busy machine.
    await ui.page.evaluate(() => {
      const input = document.querySelector<HTMLInputElement>('.quick-input-box input')!;
      new MutationObserver((_, observer) => {
        if (!input.placeholder.startsWith('Choose an operator')) return;
        observer.disconnect();
        document.querySelector<HTMLIFrameElement>('iframe.webview')!.contentWindow!.focus();
      }).observe(input, { attributes: true });
    });
    await ui.command('Cacheglass: Attach to Operator');
    await ui.page.locator('input[placeholder^="Choose an operator"]:focus').waitFor();
    await ui.page.keyboard.press('Escape');
    await ui.input.waitFor({ state: 'hidden' });
  });

  it('counts primaries once attached, and leads from a count to the one that is stuck', async () => {
    await announcementOf(operator);
    await makeServerReady(api, namespace, 'blog');
    await ui.command('Cacheglass: Attach to Operator');
    // Rows move while the picker's sections arrive, unless only one is left.
    await ui.choose('Attach to Operator', `pid ${operator.pid}`);
    await ui.row('website-operator', 'live').waitFor();
    await ui.resizeSidebar(520);
    await verdict('server is not ready for 1 of 2 primaries');
    await ui.screenshots('graph-counts');
    await card('server').getByRole('button', { name: '1 not ready' }).click();
    await verdict('is waiting: the node server was not ready');
    await ui.webview.locator('.notice', { hasText: `which holds up service, ${NAME}.` }).waitFor();
    assert.equal(await ui.webview.locator('.edge.blocking').count(), 2);
    await card('server').getByTitle('ready condition: not met').waitFor();
    await makeServerReady(api, namespace, 'shop');
    await verdict('shop is settled');
  });

  it('shows markup in an error as text, and can be worked by keyboard', async () => {
    await api.apply(website(namespace, 'shop', { html: ERROR }));
    await verdict('in ContentDependent');
    await card(NAME).focus();
    for (let step = 0; step < 3; step++) await ui.page.keyboard.press('ArrowUp');
    await ui.webview.locator('aside pre', { hasText: ERROR }).waitFor();
    assert.equal(await ui.webview.locator('img, i, a').count(), 0);
    await ui.webview.getByRole('button', { name: 'Copy as Mermaid' }).click();
    await eventually(async () =>
      assert.match(
        await ui.page.evaluate(() => navigator.clipboard.readText()),
        /n3\["#60;i#62;route[^]*n0 ==> n1/,
      ),
    );
    await ui.screenshots('graph-failed');
  });

  it('shows an earlier run from the timeline, and what an event changed', async () => {
    await api.apply(website(namespace, 'shop', { html: 'Mended' }));
    await verdict('shop is settled');
    await ui.clickRow(`${namespace}/shop`);
    await ui.command('Cacheglass: Show Timeline');
    await ui.foldView('Operators');
    await ui.clickRow(/Reconcile .*shop.*failed/);
    await verdict('content failed');
    await ui.page.keyboard.press('ArrowRight');
    await timelineRow(ERROR).first().waitFor();
    assert.equal(await ui.page.locator('.sidebar .monaco-list-row img').count(), 0);
    await ui.screenshots('timeline');
    await timelineRow(ERROR).first().hover();
    const hover = ui.page.locator('.workbench-hover', { hasText: ERROR });
    await hover.waitFor();
    assert.equal(await hover.locator('img, strong, a').count(), 0);
    await ui.page.mouse.move(24, 600);
    await ui.page.keyboard.press('ArrowLeft');
    await ui.clickRow(/Website .*shop updated(?!.*dropped)/);
    await ui.page
      .locator('.monaco-diff-editor .modified .view-line', { hasText: 'spec.html: Mended' })
      .waitFor();
    await ui.screenshots('timeline-diff');
  });

  it('leads to the object and to the class', async () => {
    await ui.command('Cacheglass: Show Workflow Graph');
    await card('server')
      .getByRole('button', { name: `${namespace}/shop` })
      .click();
    await ui.editorText('kind: Deployment').waitFor();
    await ui.command('Cacheglass: Show Workflow Graph');
    await card('server').press('Enter');
    await ui.editorText('class ServerDependent').waitFor();
  });
});
