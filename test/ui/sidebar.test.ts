import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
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
  startExample,
  website,
} from '../../dev/example';
import { announcementOf } from '../../dev/java';
import { type Child, temporaryFolder } from '../../dev/processes';

describe('A walk through the installed extension', () => {
  let [ui, api, operator] = [] as unknown as [Workbench, Api, Child];

  before(async () => {
    const folder = copyExample(temporaryFolder('walk'));
    const [cluster, classpath] = await Promise.all([sharedCluster(), compileExample(folder)]);
    api = cluster.api;
    await defineWebsites(api);
    await api.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'prod' } });
    operator = startExample(folder, classpath, cluster.kubeconfig);
    ui = await Workbench.open(folder, { settings: { 'cacheglass.kubeconfig': cluster.kubeconfig } });
  });

  afterEach(async function () {
    if (this.currentTest?.state === 'failed') await ui?.screenshots('walk-failed');
  });

  after(async () => {
    await Promise.all([ui?.close(), operator?.stop()]);
    for (const name of ['blog', 'shop', 'intranet']) await deleteWebsite(api, 'prod', name);
  });

  it('shows the wiring in the source, and attaches from the welcome view', async () => {
    await ui.openSidebar();
    await ui.resizeSidebar(520);
    await ui.row('server', 'after content').waitFor();
    const button = ui.page.locator('.welcome-view').getByRole('button', { name: 'Attach to Operator' });
    await button.waitFor();
    await ui.screenshots('welcome');
    await announcementOf(operator);
    await button.click();
    await ui.entry(`pid ${operator.pid}`).click();
    await ui.row('website-operator', 'JOSDK 5.5.0 · live').waitFor();
    await ui.page.locator('.statusbar-item', { hasText: 'website-operator' }).waitFor();
  });

  it('shows rows and node states change', async () => {
    await api.apply(website('prod', 'shop', { team: 'sales', host: 'shop.example.com' }));
    await ui.row('ConfigMap', /ConfigMap1 · all namespaces/).waitFor();
    await ui.clickRow('prod/shop', 'server not ready');
    await ui.row('service', 'waiting for server').waitFor();
    await makeServerReady(api, 'prod', 'shop');
    await ui.row('ingress', /ingressready/).waitFor();
    await ui.clickRow('prod/shop');
  });

  it('keeps drawing while the operator never rests, and drops the rows of what is deleted', async () => {
    await api.apply(website('prod', 'blog'));
    await ui.clickRow('Website');
    const row = ui.row('blog', 'version');
    const seen = new Set<string>();
    const deadline = Date.now() + 90_000;
    for (let edition = 0; seen.size < 5; edition++) {
      assert.ok(Date.now() < deadline, 'The row stood still.');
      await Promise.all([
        api.patch(website('prod', 'blog'), { metadata: { labels: { edition: `e${edition}` } } }),
        sleep(30),
      ]);
      seen.add(await row.innerText());
    }
    await ui.clickRow('blog', 'version');
    await ui.editorText('kind: Website').waitFor();

    await deleteWebsite(api, 'prod', 'blog');
    await row.waitFor({ state: 'detached' });
    await ui.editorText('It is not in this cache now').waitFor();
    await ui.clickRow('Website');
  });

  it('finds the planted fault, and goes to its line', async () => {
    await api.apply(website('prod', 'blog'));
    await api.apply(website('prod', 'intranet', { team: 'it', login: true }));
    await ui.row("A mapper ignores the primary's scope").waitFor();
    await makeServerReady(api, 'prod', 'intranet');
    await makeServerReady(api, 'prod', 'shop');
    await ui.clickRow('Secret');
    await ui.clickRow('Objects');
    await ui.clickRow('Primary → secondary');
    await ui.row('intranet', 'did you mean prod/intranet?').waitFor();
    await ui.clickRow('prod/blog');
    const intranet = ui.row('prod/intranet', '409');
    // The row's buttons are there only under the mouse, and a new finding moves the row.
    await eventually(async () => {
      await intranet.hover();
      await intranet.getByRole('button', { name: /^Why Can't/ }).click({ timeout: 5000 });
    });
    await ui.entry(/prod\/intranet\s*Secret/).click();
    await ui.webview.getByText('Mappers.fromOwnerReferences(Website.class, true)').first().waitFor();
    await ui.screenshots('explanation');
    await ui.webview.getByRole('button', { name: 'Go to Code' }).click();
    await ui.editorText('withSecondaryToPrimaryMapper').waitFor();
  });

  it('says which link breaks for an object that is in no cache', async () => {
    await api.apply({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { namespace: 'prod', name: 'theme' } });
    // A click during a redraw may not reach the extension, which then asks for the primary.
    await eventually(async () => {
      await ui.page.keyboard.press('Escape');
      await ui.clickRow('prod/shop');
      await ui.command("Cacheglass: Why Can't This Primary");
      await ui.page.getByText('Which object should prod/shop see?').waitFor({ timeout: 3000 });
    });
    await ui.entry('prod/intranet').waitFor();
    await ui.input.fill('theme');
    await ui.entry('ConfigMap · not in the cache').click();
    await ui.webview.locator('li.broken', { hasText: 'managed-by' }).waitFor();
  });

  it('names the step at which an attach fails, and takes a token', async () => {
    const attachTo = async (url: string, token: string) => {
      await ui.command('Cacheglass: Attach to URL');
      await ui.page.getByText("The probe's address").waitFor();
      await ui.input.fill(url);
      await ui.input.press('Enter');
      await ui.page.getByText(`Token for ${url}`).waitFor();
      await ui.input.fill(token);
      await ui.input.press('Enter');
    };
    const { url, token } = await announcementOf(operator);
    await ui.command('Cacheglass: Detach');
    await attachTo(url, 'wrong');
    await ui.toast(/Could not authenticate.*CACHEGLASS_TOKEN/).waitFor();
    await attachTo(url, token);
    await ui.row('website-operator', 'live').waitFor();
    await ui.row('prod/shop').waitFor();
    await operator.stop();
    await ui.row('website-operator', /disconnected · \d+ s old/).waitFor();
    await ui.row('prod/shop').waitFor();
  });
});
