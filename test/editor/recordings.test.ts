import assert from 'node:assert/strict';
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import * as vscode from 'vscode';
import type { Host } from '../../src/editor/core/host';
import type { Timeline } from '../../src/editor/timeline/timeline';
import type { RecordingSession } from '../../src/live';
import { packageFile } from '../../src/package-files';
import { eventually } from '../../dev/eventually';
import { extension, workspace } from './support';

const run = vscode.commands.executeCommand;

describe('A recording in the editor', () => {
  const folder = path.join(workspace, 'recordings');
  const example = packageFile('media', 'example.cacheglass');
  let [host, timeline] = [] as unknown as [Host, Timeline];

  const opened = (file: string) =>
    eventually(() => {
      const session = host.sessions.get(`recording:${file}`);
      assert.ok(session, `${file} is not open.`);
      return session as RecordingSession;
    });
  const diagnosed = ({ id }: RecordingSession) =>
    eventually(() => assert.ok(host.findings.of(id).some(({ rule }) => rule === 'mapper-scope-mismatch')));
  const timelineLabels = async () => {
    await timeline.rows.tree.refresh();
    return (await timeline.rows.getChildren()).map(({ row }) => row.label.replace(/^[\d:.]+ /, ''));
  };

  before(async () => {
    const { features, ...rest } = await extension();
    [host, timeline] = [rest.host, features.timeline as Timeline];
    mkdirSync(folder);
  });

  afterEach(async () => {
    for (const { id } of host.sessions.all) host.sessions.remove(id);
    await run('workbench.action.closeAllEditors');
  });

  after(() => rmSync(folder, { recursive: true }));

  it('gives findings, a report, a graph and a timeline with nothing running, and steps through time', async () => {
    await run('cacheglass.openExampleRecording');
    const session = await opened(example);
    await diagnosed(session);
    await eventually(() => {
      const sources = vscode.languages
        .getDiagnostics()
        .flatMap(([, each]) => each.map(({ source }) => source));
      assert.ok(sources.includes('Cacheglass (recording)') && !sources.includes('Cacheglass (live)'));
    });
    await run('cacheglass.copyReport');
    assert.match(
      await vscode.env.clipboard.readText(),
      /josdk 5\.5\.0[^]*mapper-scope-mismatch[^]*```mermaid/,
    );

    const shop = { sessionId: session.id, controller: 'website-reconciler', primary: 'prod/shop' };
    await run('cacheglass.showWorkflowGraph', shop);
    assert.equal(host.page.page.title, 'Website prod/shop is waiting');
    const workflow = host.page.page.sections.find(({ graph }) => graph);
    assert.equal(workflow.note, 'server is not ready, which holds up service, ingress.');
    await run('cacheglass.showTimeline', shop);
    await eventually(async () => assert.ok((await timelineLabels()).includes('Reconcile prod/shop')));

    await run('cacheglass.previousMoment');
    assert.equal(session.position, session.times.length - 2);
    session.seek(0);
    await eventually(() => assert.equal(host.page.page.title, 'Website prod/shop is not in the cache'));
    await eventually(async () => assert.ok(!(await timelineLabels()).includes('Reconcile prod/shop')));
    await run('cacheglass.nextMoment');
    assert.equal(session.position, 1);
  });

  it('pictures its memory, and opens its role', async () => {
    await run('cacheglass.openExampleRecording');
    const place = { sessionId: (await opened(example)).id };
    await run('cacheglass.showMemory', place);
    const [byCache] = host.page.page.sections;
    await byCache.chart.rows.find(({ label }) => label === 'Secret').follow();
    assert.equal(host.page.page.sections[2].heading, 'Secret, by field');
    await run('cacheglass.showRole', place);
    const { document } = vscode.window.activeTextEditor;
    assert.match(document.getText(), /^# The least roles[^]*\nkind: ClusterRole\n[^]*secrets/);
    await run('workbench.action.revertAndCloseActiveEditor');
  });

  it('opens as a file, and saves as another with the same faults, less their free text', async () => {
    const [file, copy] = ['sent.cacheglass', 'saved.cacheglass'].map((name) => path.join(folder, name));
    copyFileSync(example, file);
    await run('vscode.open', vscode.Uri.file(file));
    const session = await opened(file);
    await diagnosed(session);
    await run('cacheglass.saveRecording', { sessionId: session.id }, { file: copy });
    await run('cacheglass.openRecording', vscode.Uri.file(copy));
    const saved = await opened(copy);
    assert.deepEqual([saved.bodies, saved.messages], [false, false]);
    const faultsOf = ({ id }) =>
      host.findings.of(id).map(({ rule, severity, subject }) => ({ rule, severity, subject }));
    await eventually(() => assert.deepEqual(faultsOf(saved), faultsOf(session)));
    assert.doesNotMatch(JSON.stringify(host.findings.of(saved.id)), /please apply your changes/);
  });

  it('opens a cut-off file up to the cut, and no file that is something else', async () => {
    const file = path.join(folder, 'cut.cacheglass');
    writeFileSync(file, 'not a recording');
    await run('cacheglass.openRecording', vscode.Uri.file(file));
    assert.deepEqual(host.sessions.all, []);
    writeFileSync(file, readFileSync(example).subarray(0, -500));
    await run('cacheglass.openRecording', vscode.Uri.file(file));
    assert.match((await opened(file)).cutOff, /cut off/);
  });
});
