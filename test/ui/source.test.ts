import assert from 'node:assert/strict';
import { Workbench } from '../bed/editor-workbench';
import { eventually } from '../../dev/eventually';
import { operatorTree, writeTree } from '../bed/projects';

describe('Source diagnostics in Restricted Mode', () => {
  let ui: Workbench;
  // Where a theme gives a value the colour of the punctuation beside it, they are drawn as one piece.
  const token = (text: string) => ui.editorText('labelSelector').getByText(new RegExp(`\\b${text}\\b`));

  before(async () => {
    ui = await Workbench.open(writeTree(operatorTree('"tier in (web,db),app=shop"')), { untrusted: true });
    await ui.openFile('SampleReconciler.java');
  });

  afterEach(async function () {
    if (this.currentTest?.state === 'failed') await ui?.screenshots('source-failed');
  });

  after(() => ui?.close());

  it("colours a selector's parts, and says what it selects", async () => {
    const colour = (text: string) =>
      token(text).evaluate((element) => getComputedStyle(element).color, undefined, { timeout: 5000 });
    await eventually(async () =>
      assert.equal(new Set(await Promise.all(['tier', 'in', 'web'].map(colour))).size, 3),
    );
    await eventually(async () => {
      await ui.page.mouse.move(0, 0);
      await token('tier').hover();
      await ui.page
        .locator('.monaco-hover', { hasText: 'label "tier" is "web" or "db"' })
        .waitFor({ timeout: 3000 });
    });
    await ui.screenshots('selector-hover');
  });

  it("reports a mistake as it is typed, and opens the rule's page without a network", async () => {
    await token('shop').click();
    await ui.page.keyboard.type(':');
    await ui.command('Focus Problems');
    await ui.page.locator('.markers-panel').getByText('invalid-selector', { exact: true }).click();
    await ui.webview.getByRole('heading', { name: 'invalid-selector' }).waitFor();
    await ui.screenshots('rule-page');
  });

  it("opens any rule's page from the palette", async () => {
    await ui.command('Cacheglass: Open Rule Page');
    await ui.choose('Rule', 'duplicate-name');
    await ui.webview.getByRole('heading', { name: 'duplicate-name' }).waitFor();
    await ui.screenshots('rule-page-chosen');
  });
});
