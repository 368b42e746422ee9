import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import type { Locator } from 'playwright-core';
import type { Api } from '../../dev/api';
import { sharedCluster } from '../../dev/cluster';
import { Workbench } from '../bed/editor-workbench';
import { assertTwoClicks } from '../bed/two-clicks';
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

describe('The page of a primary, the workflow graph and the timeline', () => {
  let [ui, api, operator, folder, namespace] = [] as unknown as [Workbench, Api, Child, string, string];
  const card = (name: string) => ui.webview.locator(`.card[data-node=${JSON.stringify(name)}]`);
  const verdict = (text: string) => ui.webview.locator('.headline', { hasText: text }).waitFor();
  const timelineRow = (text: string | RegExp) =>
    ui.page.locator('.part.panel .monaco-list-row', { hasText: text }).first();
  /** A list draws only the rows that are in view, and how many retries stand above this one depends on time. */
  const scrollTo = (row: Locator) =>
    eventually(async () => {
      const list = ui.page.locator('.part.panel .monaco-list');
      const [frame, box] = [await list.boundingBox(), (await row.count()) && (await row.boundingBox())];
      if (box && frame && box.y + box.height <= frame.y + frame.height + 1) return row;
      await ui.page.locator('.part.panel .monaco-list-row').first().waitFor();
      await list.hover();
      await ui.page.mouse.wheel(0, 40);
      assert.fail(`Not in view: ${row}`);
    }, 60_000);
  const section = (name: string) => ui.webview.getByRole('region', { name, exact: true });
  const backToPage = () => ui.page.locator('.tab', { hasText: new RegExp(`^${namespace}/shop$`) }).click();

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
    for (const name of ['blog', 'shop', 'wiki']) await deleteWebsite(api, namespace, name);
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
    // A fake of what VS Code does by itself on a busy machine, twice, and of such a machine.
    const thefts = await ui.page.evaluateHandle(() => {
      const input = document.querySelector<HTMLInputElement>('.quick-input-box input')!;
      const left = { count: 2 };
      new MutationObserver((_, observer) => {
        if (!input.placeholder.startsWith('Choose an operator') || document.activeElement !== input) return;
        document.querySelector<HTMLIFrameElement>('iframe.webview')!.contentWindow!.focus();
        for (const until = Date.now() + 1000; Date.now() < until;);
        if (--left.count === 0) observer.disconnect();
      }).observe(input, { attributes: true });
      return left;
    });
    await ui.command('Cacheglass: Attach to Operator');
    await eventually(async () => assert.deepEqual(await thefts.jsonValue(), { count: 0 }));
    await ui.page.locator('input[placeholder^="Choose an operator"]:focus').waitFor();
    // An Escape that comes as soon as a theft is taken for one.
    await eventually(async () => {
      await ui.page.keyboard.press('Escape');
      await ui.page.waitForTimeout(1000);
      assert.ok(await ui.input.isHidden());
    });
  });

  it('counts primaries once attached, and leads from a count to the one that is stuck', async () => {
    await announcementOf(operator);
    await makeServerReady(api, namespace, 'blog');
    await ui.command('Cacheglass: Attach to Operator');
    // Rows move while the picker's sections arrive, unless only one is left.
    await ui.choose('Attach to Operator', `pid ${operator.pid}`);
    await ui.row('website-operator', 'live').waitFor();
    await verdict('server is not ready for 1 of 2 primaries');
    await ui.screenshots('graph-counts');
    await card('server').getByRole('button', { name: '1 not ready' }).click();
    await verdict('The node server was not ready');
    await section('Workflow').getByText(`which holds up service, ${NAME}.`).waitFor();
    assert.equal(await ui.webview.locator('.edge.blocking').count(), 2);
    await card('server').getByText('0 of 1 replicas are ready').waitFor();
    await makeServerReady(api, namespace, 'shop');
    await verdict('shop is settled');
  });

  it('shows markup in an error as text, and can be worked by keyboard', async () => {
    await api.apply(website(namespace, 'shop', { html: ERROR }));
    await verdict('shop is failing');
    await card(NAME).focus();
    for (let step = 0; step < 3; step++) await ui.page.keyboard.press('ArrowUp');
    await ui.webview.locator('aside td', { hasText: ERROR }).waitFor();
    await section('What it threw').getByText(ERROR).waitFor();
    assert.equal(await ui.webview.locator('img, i, a').count(), 0);
    await ui.webview.getByRole('button', { name: 'Copy as Mermaid' }).click();
    await eventually(async () =>
      assert.match(
        await ui.page.evaluate(() => navigator.clipboard.readText()),
        /n3\["#60;i#62;route[^]*n0 ==> n1[^]*shop is failing/,
      ),
    );
    await ui.screenshots('graph-failed');
  });

  it('goes from the sidebar to the line of a failing node in two clicks', async () => {
    const file = path.join(path.dirname(reconcilerOf(folder)), 'ContentDependent.java');
    await assertTwoClicks(ui, { row: `${namespace}/shop`, says: /shop is failing/, file, line: /throw new/ });
  });

  it("opens a cause's diff, from the page and from the timeline, and shows an earlier run", async () => {
    await api.apply(website(namespace, 'shop', { html: 'Mended' }));
    await backToPage();
    await verdict('shop is settled');
    const diff = (text: string) =>
      ui.page.locator('.monaco-diff-editor .modified .view-line', { hasText: text }).waitFor();
    await section('Runs')
      .getByRole('button', { name: /^[\d:]+ ready Website \S+ updated/ })
      .first()
      .click();
    await section('Runs').getByRole('button', { name: 'Latest' }).waitFor();
    for (const kind of ['node', 'cache'])
      await section('Runs')
        .locator('.bar', { hasText: new RegExp(`^${kind}.* m?s$`) })
        .first()
        .waitFor();
    await ui.screenshots('page-runs');
    await section('Runs')
      .getByRole('button', { name: /^Website \S+ updated$/ })
      .click();
    await diff('spec.html: Mended');

    await ui.command('Cacheglass: Show Timeline');
    const failed = await scrollTo(timelineRow(/Reconcile .*shop.*failed in \d+ ms · Illegal/));
    await failed.locator('.monaco-tl-twistie').click();
    assert.ok((await failed.innerText()).includes(ERROR));
    assert.equal(await ui.page.locator('.part.panel .monaco-list-row img').count(), 0);
    await (await scrollTo(timelineRow(/^Cause: Website/))).click();
    await diff('spec.html: <img');
    await failed.click();
    await section('Workflow').getByText('content failed').waitFor();
    await ui.screenshots('timeline');
  });

  it('lets the panel be maximized over the page', async () => {
    await ui.command('View: Toggle Maximized Panel');
    await ui.page.locator('.monaco-workbench.nomaineditorarea').waitFor({ timeout: 10_000 });
    await ui.command('View: Toggle Panel Visibility');
  });

  it('leads to the object and to the class', async () => {
    await section('Runs').getByRole('button', { name: 'Latest' }).click();
    await card('server')
      .getByRole('button', { name: `${namespace}/shop` })
      .click();
    await ui.editorText('kind: Deployment').waitFor();
    await backToPage();
    await card('server').press('Enter');
    await ui.editorText('class ServerDependent').waitFor();
  });

  it('says which secondary cannot be seen and why, and applies the fix that it showed', async () => {
    await api.apply(website(namespace, 'wiki', { login: true }));
    await makeServerReady(api, namespace, 'wiki');
    await ui.clickRow('Mapper scope mismatch');
    await section('Affected')
      .getByRole('button', { name: `${namespace}/wiki` })
      .click();
    await section('Secondaries')
      .getByRole('row', { name: /^Secret.*It cannot/ })
      .getByRole('button', { name: 'Why?' })
      .click();
    await ui.webview.getByRole('heading', { name: 'It cannot' }).waitFor();
    await ui.webview.locator('.added', { hasText: 'Website.class, false' }).waitFor();
    await ui.screenshots('page-why');
    await ui.webview.getByRole('button', { name: /^Apply Fix: Pass false/ }).click();
    await ui.editorText('Website.class, false').waitFor();
  });

  it('pictures memory', async () => {
    await ui.command('Cacheglass: Show Memory');
    await section('By cache').getByRole('button', { name: 'Website' }).click();
    await section('Website, by field').getByText('metadata.managedFields').waitFor();
    await ui.screenshots('page-memory');
  });
});
