import assert from 'node:assert/strict';
import { packageFile } from '../../src/package-files';
import { packageExtension } from '../../dev/editor-server';
import { Workbench } from '../bed/editor-workbench';
import { copyExample } from '../../dev/example';
import { run } from '../../dev/tools';
import { temporaryFolder } from '../../dev/processes';

describe('In Restricted Mode', () => {
  let ui: Workbench;
  after(() => ui?.close());

  it('the source is checked, and attaching is refused', async () => {
    ui = await Workbench.open(copyExample(temporaryFolder('untrusted')), {
      vsix: await packageExtension(),
      untrusted: true,
    });
    await ui.openSidebar();
    await ui.page.locator('.welcome-view', { hasText: 'only checks source code' }).waitFor();
    await ui.row('Secret', 'logins').click();
    await ui.page.locator('.squiggly-error').first().waitFor({ state: 'attached' });
    await ui.page.keyboard.press('F1');
    await ui.input.fill('>Cacheglass: ');
    await ui.entry('Open Rule Page').waitFor();
    assert.equal(await ui.entry(/Cacheglass: Attach to Pod/).count(), 0);
    await ui.page.keyboard.press('Escape');
    await ui.command('Cacheglass: Attach to Operator');
    await ui.toast('Trust this workspace').waitFor();
  });
});

describe('The launcher of the editor tests', () => {
  it('fails a run whose extension host is killed', async () => {
    const args = ['--require', 'tsx/cjs', 'test/editor/run.ts', 'test/fixtures/editor/killed-host.test.ts'];
    await assert.rejects(
      run(process.execPath, args, { cwd: packageFile(), env: { CACHEGLASS_NO_DOWNLOAD: '1' } }),
      /The extension host ended before the tests did[^]*passes once/,
    );
  });
});
