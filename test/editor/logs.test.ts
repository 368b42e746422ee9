import assert from 'node:assert/strict';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import * as vscode from 'vscode';
import { eventually } from '../../dev/eventually';
import { exhausted, failing, logged, noSource } from '../unit/logs/samples';
import { extension, workspace } from './support';

describe('Diagnose Log', () => {
  const folder = path.join(workspace, 'logs');
  const log = vscode.Uri.file(path.join(folder, 'shop-operator.log'));
  const source = path.join(folder, 'shop', 'Till.java');
  const failure = [logged('ERROR', failing('east/shop')), noSource, '\tat shop.Till.ring(Till.java:3)'];
  const text = [logged('INFO', 'Fine'), ...failure, ...failure, exhausted('east/shop'), ''].join('\r\n');
  const shown = (uri: vscode.Uri) =>
    vscode.languages
      .getDiagnostics(uri)
      .map(({ code, range }) => `${(code as { value: string }).value}:${range.start.line}`);

  before(async () => {
    const { host } = await extension();
    mkdirSync(path.dirname(source), { recursive: true });
    // A language server that is already running hears of the file from the editor's watcher, a moment later.
    await eventually(async () => {
      writeFileSync(source, 'package shop;\nclass Till {\n  void ring() {}\n}\n');
      assert.ok(await host.sourceCode.current.locate({ code: { className: 'shop.Till' } }));
    });
    writeFileSync(log.fsPath, `\uFEFF${text}`);
  });

  after(async () => {
    await vscode.commands.executeCommand('workbench.action.closeAllEditors');
    await vscode.commands.executeCommand('workbench.action.closePanel');
    rmSync(folder, { recursive: true });
  });

  it("puts findings on a file's lines, with a count and a link to the source", async () => {
    await vscode.commands.executeCommand('cacheglass.diagnoseLog', log);
    assert.deepEqual(shown(log), ['missing-event-source:2', 'retries-exhausted:7']);
    const [{ message, relatedInformation }] = vscode.languages.getDiagnostics(log);
    assert.match(message, /Logged 2 times/);
    const [cause, symptom] = vscode.languages.getDiagnostics(log);
    assert.ok(cause.severity < symptom.severity, 'The Problems panel would put the symptom first.');
    assert.match(symptom.message, /^Follows from missing-event-source on line 3\./);
    assert.equal((cause.code as { target: vscode.Uri }).target.path, 'cacheglass.openRulePage');
    assert.deepEqual(
      relatedInformation.map(({ location }) => [location.uri.fsPath, location.range.start.line]),
      [
        [source, 2],
        [log.fsPath, 5],
      ],
    );
    assert.equal((await vscode.workspace.openTextDocument(log)).languageId, 'operator-log');
  });

  it("keeps a file's findings when a stray word is selected", async () => {
    await vscode.window.showTextDocument(log, { selection: new vscode.Range(3, 1, 3, 3) });
    await vscode.commands.executeCommand('cacheglass.diagnoseSelectedLog');
    assert.deepEqual(shown(log), ['missing-event-source:2', 'retries-exhausted:7']);
  });

  it('leaves out a rule that the config turns off', async () => {
    const config = path.join(workspace, 'cacheglass.json');
    const showsAgain = (...expected: string[]) =>
      eventually(async () => {
        await vscode.commands.executeCommand('cacheglass.diagnoseLog', log);
        assert.deepEqual(shown(log), expected);
      });
    writeFileSync(config, '{"rules": {"retries-exhausted": "off"}}');
    await showsAgain('missing-event-source:2').finally(() => rmSync(config));
    await showsAgain('missing-event-source:2', 'retries-exhausted:7');
  });

  it('reads only the selected lines, and forgets a log when its tab closes', async () => {
    await vscode.commands.executeCommand('workbench.action.closeAllEditors');
    await eventually(() => assert.deepEqual(shown(log), []));
    await vscode.window.showTextDocument(log, { selection: new vscode.Range(4, 3, 7, 0) });
    await vscode.commands.executeCommand('cacheglass.diagnoseSelectedLog');
    assert.deepEqual(shown(log), ['missing-event-source:5']);
    await vscode.commands.executeCommand('workbench.action.closeAllEditors');
    await eventually(() => assert.deepEqual(shown(log), []));
  });

  it('opens the clipboard as a log', async () => {
    await vscode.env.clipboard.writeText(`It broke:\n\n${exhausted('east/shop')}\n\nHelp!`);
    await vscode.commands.executeCommand('cacheglass.diagnoseLogInClipboard');
    const document = vscode.workspace.textDocuments.find(
      ({ isUntitled, languageId }) => isUntitled && languageId === 'operator-log',
    );
    assert.deepEqual(shown(document.uri), ['retries-exhausted:2']);
    await vscode.window.showTextDocument(document);
    await vscode.commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
  });
});
