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
  fakeSilentSite,
  makeServerReady,
  startExample,
  website,
} from '../../dev/example';
import { announcementOf } from '../../dev/java';
import { type Child, temporaryFolder } from '../../dev/processes';

const LONG_NAME = 'customer-relationship-portal-staging';

describe('A walk through the installed extension', () => {
  let [ui, api, operator] = [] as unknown as [Workbench, Api, Child];

  /** Waits until what can be read of the sidebar has these rows, with any others between them. */
  const readsInOrder = (...patterns: RegExp[]) =>
    eventually(async () => {
      const rows = await ui.readableRows();
      const missing = rows.reduce((left, row) => (left[0]?.test(row) ? left.slice(1) : left), patterns);
      assert.deepEqual(missing, [], rows.join('\n'));
      return rows;
    }, 120_000);

  before(async () => {
    const folder = copyExample(temporaryFolder('walk'));
    const [cluster, classpath] = await Promise.all([sharedCluster(), compileExample(folder)]);
    api = cluster.api;
    await defineWebsites(api);
    await api.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'prod' } });
    // It takes half a minute to count as stuck.
    await api.apply(website('prod', 'docs', { importFrom: await fakeSilentSite() }));
    operator = startExample(folder, classpath, cluster.kubeconfig);
    ui = await Workbench.open(folder, { settings: { 'cacheglass.kubeconfig': cluster.kubeconfig } });
  });

  afterEach(async function () {
    if (this.currentTest?.state === 'failed') await ui?.screenshots('walk-failed');
  });

  after(async () => {
    await Promise.all([ui?.close(), operator?.stop()]);
    for (const name of ['blog', 'shop', 'intranet', 'docs', LONG_NAME])
      await deleteWebsite(api, 'prod', name);
  });

  it('shows the wiring in the source, and attaches from the welcome view', async () => {
    await ui.openSidebar();
    await ui.row('server', 'after content').waitFor();
    await ui.unfold('Secret');
    await readsInOrder(/^Secret \| logins · selector$/, /^managed-by=websites/);
    const button = ui.page.locator('.welcome-view').getByRole('button', { name: 'Attach to Operator' });
    await button.waitFor();
    await ui.screenshots('welcome');
    await announcementOf(operator);
    await button.click();
    await ui.entry(`pid ${operator.pid}`).click();
    await ui.row('website-operator', 'live · JOSDK 5.5.0').waitFor();
    await ui.page.locator('.statusbar-item', { hasText: 'website-operator' }).waitFor();
  });

  it('offers in the palette only the commands that apply', async () => {
    const offers = (title: string, expected: boolean) =>
      eventually(async () => {
        await ui.page.keyboard.press('Escape');
        await ui.page.keyboard.press('F1');
        await ui.input.fill(`>Cacheglass: ${title}`);
        await ui.entry(expected ? title : /No matching commands|similar commands/).waitFor({ timeout: 5000 });
        assert.equal(await ui.entry(title).count(), Number(expected), title);
      });
    for (const title of ['Compare with the Cluster', 'Show Workflow Graph', 'Stop Probe'])
      await offers(title, true);
    for (const title of ['Add Probe to Go', 'Save Target', 'Step Back', 'Forget Allowed', 'Resume Updates'])
      await offers(title, false);
    await ui.page.keyboard.press('Escape');
  });

  it('shows rows and node states change', async () => {
    await api.apply(website('prod', 'shop', { team: 'sales', host: 'shop.example.com' }));
    await ui.row('ConfigMap', /ConfigMap1 · \d+ B/).waitFor();
    await ui.row('prod/shop', 'server not ready').waitFor();
    await ui.unfold('prod/shop');
    await ui.row('service', 'waiting for server').waitFor();
    await makeServerReady(api, 'prod', 'shop');
    await ui.row('ingress', /ingressready/).waitFor();
    await ui.unfold('prod/shop', false);
  });

  it('keeps drawing while the operator never rests, and drops the rows of what is deleted', async () => {
    await api.apply(website('prod', 'blog'));
    // Each of these moves the caches down as it comes.
    for (const label of ['prod/blog', '1 stuck', 'Reconcile stuck']) await ui.row(label).waitFor();
    await ui.unfold('Website');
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

    await deleteWebsite(api, 'prod', 'blog', operator);
    await row.waitFor({ state: 'detached' });
    await ui.editorText('It is not in this cache now').waitFor();
    await ui.unfold('Website', false);
  });

  it('finds the planted fault, and goes to its line', async () => {
    await api.apply(website('prod', 'blog'));
    await api.apply(website('prod', 'intranet', { team: 'it', login: true }));
    await ui.row('Mapper scope mismatch').waitFor();
    await makeServerReady(api, 'prod', 'intranet');
    await makeServerReady(api, 'prod', 'shop');
    for (const label of ['Create conflict', '1 failing']) await ui.row(label).waitFor();
    await ui.unfold('Secret');
    await ui.unfold('Primary → secondary');
    await ui.row('intranet', 'did you mean prod/intranet?').waitFor();
    await ui.unfold('Secret', false);
    await ui.clickRow('prod/intranet', '409');
    await ui.webview.getByRole('button', { name: 'Ask about another object…' }).click();
    await ui.entry(/prod\/intranet\s*Secret/).click();
    await ui.webview.getByText('Mappers.fromOwnerReferences(Website.class, true)').first().waitFor();
    await ui.screenshots('explanation');
    await ui.webview.getByRole('button', { name: 'Go to Code' }).click();
    await ui.editorText('withSecondaryToPrimaryMapper').waitFor();
  });

  it('leads with the causes, and cuts off no verdict, count or age at the default width', async () => {
    await api.apply(website('prod', LONG_NAME, { host: 'Bad_Host' }));
    await makeServerReady(api, 'prod', LONG_NAME);
    // A selected row would show its buttons, in the place of its count.
    await ui.clickRow(`prod/${LONG_NAME}`, '422');
    assert.equal((await ui.page.locator('.part.sidebar').boundingBox())!.width, 300);
    const rows = await readsInOrder(
      /^website-operator \| live/,
      /^Mapper scope mismatch/,
      /^Create conflict/,
      /^1 stuck$/,
      /^prod\/docs \| \d+ (s|min)/,
      /^2 failing$/,
      /^….*portal-staging \| \d+× 422/,
      /^prod\/intranet \| \d+× 409/,
      /^prod\/blog \| waiting/,
      /^prod\/shop \| settled$/,
      /^Secret \| 1 · \d+ B$/,
    );
    assert.doesNotMatch(rows.join('\n'), /all namespaces/);
    await ui.page.locator('.statusbar-item', { hasText: '1 stuck, 2 failing' }).waitFor();
    await ui.page
      .locator('.activitybar li:has(a[aria-label^="Cacheglass"]) .badge', { hasText: '3' })
      .waitFor();
  });

  it('goes from a hang to its line, which says so', async () => {
    const finding = ui.row('Reconcile stuck');
    await eventually(async () => {
      await finding.hover();
      await finding.getByRole('button', { name: 'Go to Code' }).click({ timeout: 5000 });
      await ui.editorText('getInputStream').waitFor({ timeout: 10_000 });
    });
    await ui.page.locator('.codelens-decoration', { hasText: /prod\/docs\sis\sstuck\shere/ }).waitFor();
    await ui.screenshots('trouble');
  });

  it('opens the object whose name was pasted, however soon Enter follows', async () => {
    await api.apply({
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { namespace: 'prod', name: 'zebra', labels: { 'managed-by': 'websites' } },
    });
    await ui.row('ConfigMap', /ConfigMap5/).waitFor();
    await ui.command('Cacheglass: Find Object');
    await ui.entry('prod/blog').waitFor();
    // In one turn of the page, so that no answer can come between the two.
    await ui.input.evaluate((input: HTMLInputElement) => {
      input.value = 'prod/zebra';
      input.dispatchEvent(new Event('input', { bubbles: true }));
      input.dispatchEvent(
        new KeyboardEvent('keydown', { key: 'Enter', code: 'Enter', keyCode: 13, bubbles: true }),
      );
    });
    await ui.editorText('name: zebra').waitFor();
    await api.delete({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { namespace: 'prod', name: 'zebra' } });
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
    for (const label of ['1 stuck', '2 failing', 'prod/shop']) await ui.row(label).waitFor();
    await operator.stop();
    await readsInOrder(
      /^Disconnected \| \d+ s old$/,
      /^1 was stuck/,
      /^prod\/docs \| \d+ (s|min)/,
      /^2 were failing/,
      /^prod\/intranet \| \d+× 409/,
      /^Primaries \| 2 more/,
      /^prod\/shop \| was settled/,
    );
    await ui.screenshots('stale');
  });

  it('leads from the welcome view to the walkthrough, and has the manual with its picture and links', async () => {
    await ui.command('Cacheglass: Detach');
    await ui.page.locator('.welcome-view').getByText('walkthrough', { exact: true }).click();
    await ui.page.getByText('Explore a recorded operator').first().waitFor();
    await ui.screenshots('walkthrough');
    await ui.command('Cacheglass: Open Manual');
    const picture = ui.webview.getByRole('img').first();
    await eventually(async () =>
      assert.ok(await picture.evaluate((img: HTMLImageElement) => img.naturalWidth)),
    );
    await ui.webview.getByRole('link', { name: 'Exploring' }).click();
    await ui.webview.getByRole('heading', { name: 'Exploring a running operator' }).waitFor();
  });

  it("has links that work on the installed extension's page", async () => {
    await ui.command('Extensions: Show Installed Extensions');
    await ui.page.locator('.extension-list-item', { hasText: 'Cacheglass' }).first().click();
    await ui.webview.getByRole('link', { name: 'Go', exact: true }).first().click();
    await eventually(async () =>
      assert.ok(
        Math.abs(await ui.webview.locator('#manual--go').evaluate((a) => a.getBoundingClientRect().top)) <
          100,
      ),
    );
  });
});
