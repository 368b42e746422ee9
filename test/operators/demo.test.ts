import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { run } from '../../dev/tools';
import { packageFile } from '../../src/package-files';
import { Workbench } from '../bed/editor-workbench';
import { assertTwoClicks } from '../bed/two-clicks';
import { eventually } from '../../dev/eventually';
import { reconcilerOf } from '../../dev/example';
import { Child, temporaryFolder } from '../../dev/processes';

async function descendantsOf(pid: number): Promise<number[]> {
  const rows = (await run('ps', ['-A', '-o', 'pid=,ppid=,stat='])).trim().split('\n');
  const living = rows.map((row) => row.trim().split(/\s+/)).filter(([, , state]) => !state.startsWith('Z'));
  const below = (parent: number): number[] =>
    living
      .filter(([, ppid]) => Number(ppid) === parent)
      .flatMap(([child]) => [Number(child), ...below(Number(child))]);
  return below(pid);
}

describe('npm start', () => {
  const scratch = temporaryFolder('start');
  let [demo, ui, folder] = [] as unknown as [Child, Workbench, string];

  afterEach(async function () {
    if (this.currentTest?.state === 'failed') await ui?.screenshots('demo-failed');
  });

  after(async () => {
    await ui?.close();
    await demo?.stop('SIGINT');
  });

  it('opens an editor that is attached to the example, with its three faults on show', async () => {
    demo = new Child(process.execPath, ['--require', 'tsx/cjs', 'scripts/start.ts'], {
      cwd: packageFile(),
      env: { TMPDIR: scratch, CACHEGLASS_CODE_SERVER: process.env.CACHEGLASS_CODE_SERVER ?? '4.114.0' },
    });
    const [, password, url] = await eventually(() => {
      const printed = /password (\w+)\s+(http\S+)/.exec(demo.output);
      assert.ok(printed, demo.output);
      return printed;
    }, 240_000);
    folder = new URL(url).searchParams.get('folder')!;
    ui = await Workbench.visit(url, { password });
    await ui.row('website-operator', 'live').waitFor();
    await ui.row('prod/intranet', '409').waitFor();
    await ui.row('Mapper scope mismatch').waitFor();
    await ui.editorText('package com.example.websites').waitFor();
    for (const row of ['1 stuck', 'prod/archive', '2 failing', 'prod/news']) await ui.row(row).waitFor();
  });

  it('leads from the 409 to the line', async () => {
    const route = { file: reconcilerOf(folder), line: /fromOwnerReferences/ };
    // The dark one is media/screenshot.png.
    await assertTwoClicks(ui, {
      ...route,
      row: 'prod/intranet',
      says: /already exists.*Apply Fix/,
      screenshot: 'demo',
    });
  });

  it('restarts the operator when the fix is saved, and the findings clear', async () => {
    const file = reconcilerOf(folder);
    writeFileSync(file, readFileSync(file, 'utf8').replace('Website.class, true', 'Website.class'));
    await ui.page.locator('.tab', { hasText: 'prod/intranet' }).click();
    await ui.webview.getByRole('heading', { name: /prod\/intranet is (waiting|settled)/ }).waitFor();
    await ui.row('Mapper scope mismatch').waitFor({ state: 'detached' });
  });

  it('leaves no process and no folder of its own after Ctrl-C', async () => {
    const started = await descendantsOf(demo.pid);
    assert.ok(started.length >= 4);
    await demo.stop('SIGINT');
    await eventually(async () =>
      assert.deepEqual(
        (await descendantsOf(0)).filter((pid) => started.includes(pid)),
        [],
      ),
    );
    assert.deepEqual(
      readdirSync(scratch).filter((name) => name.startsWith('cacheglass-')),
      [],
    );
  });
});
