import assert from 'node:assert/strict';
import type { ChildProcess } from 'node:child_process';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import * as vscode from 'vscode';
import type { Host } from '../../src/editor/core/host';
import { attach, localTarget } from '../../src/live';
import type { Session } from '../../src/live/session';
import type { Api } from '../../dev/api';
import { sharedCluster } from '../../dev/cluster';
import { eventually } from '../../dev/eventually';
import {
  compileExample,
  copyExample,
  defineWebsites,
  deleteWebsite,
  reconcilerOf,
  startExample,
  website,
} from '../../dev/example';
import { announcementOf } from '../../dev/java';
import type { Child } from '../../dev/processes';
import { reconciler } from '../bed/projects';
import { extension, workspace } from './support';

const run = vscode.commands.executeCommand;

const problems = (uri: vscode.Uri) =>
  vscode.languages
    .getDiagnostics(uri)
    .map(({ source, code }) => `${source}: ${(code as { value: string }).value}`);

const shows = (uri: vscode.Uri, ...expected: string[]) =>
  eventually(() => assert.deepEqual(problems(uri), expected), 40_000);

const PLANTED = 'Cacheglass: mapper-scope-mismatch';

describe('Source in the editor', () => {
  const parent = path.join(workspace, 'language é');
  let [host, folder, document, original] = [] as unknown as [Host, string, vscode.TextDocument, string];

  const sibling = (name: string) => vscode.Uri.joinPath(document.uri, '..', name);
  const positionOf = (text: string) => document.positionAt(document.getText().indexOf(text) + text.length);

  async function replace(text: string, by: string): Promise<void> {
    const edit = new vscode.WorkspaceEdit();
    edit.replace(
      document.uri,
      new vscode.Range(positionOf(text).translate(0, -text.length), positionOf(text)),
      by,
    );
    assert.ok(await vscode.workspace.applyEdit(edit));
  }

  /** Runs a check while a text in another document is replaced. */
  async function withText(other: vscode.TextDocument, text: string, by: string, check: () => Promise<void>) {
    const swap = async (from: string, to: string) => {
      const [edit, at] = [new vscode.WorkspaceEdit(), other.getText().indexOf(from)];
      edit.replace(other.uri, new vscode.Range(other.positionAt(at), other.positionAt(at + from.length)), to);
      assert.ok(await vscode.workspace.applyEdit(edit));
    };
    await swap(text, by);
    await check().finally(() => swap(by, text).then(() => other.save()));
  }

  /** Reverting would not do, since an editor may save by itself. */
  async function restore(): Promise<void> {
    const edit = new vscode.WorkspaceEdit();
    edit.replace(document.uri, new vscode.Range(0, 0, document.lineCount, 0), original);
    await vscode.workspace.applyEdit(edit);
    await document.save();
  }

  async function quickFixes(): Promise<vscode.CodeAction[]> {
    const [{ range }] = vscode.languages.getDiagnostics(document.uri);
    const actions = await run<vscode.CodeAction[]>(
      'vscode.executeCodeActionProvider',
      document.uri,
      range,
      'quickfix',
    );
    return actions.filter(({ edit }) => edit);
  }

  async function hoverAt(text: string): Promise<string> {
    const hovers = await run<vscode.Hover[]>('vscode.executeHoverProvider', document.uri, positionOf(text));
    const parts = hovers.flatMap(({ contents }) => contents as vscode.MarkdownString[]);
    return parts.map(({ value }) => value.replaceAll('&nbsp;', ' ').replaceAll('\\', '')).join('\n');
  }

  before(async () => {
    folder = copyExample(parent);
    ({ host } = await extension());
    ({ document } = await vscode.window.showTextDocument(vscode.Uri.file(reconcilerOf(folder))));
    original = document.getText();
    await shows(document.uri, PLANTED);
  });

  afterEach(restore);

  after(async () => {
    await run('workbench.action.closeAllEditors');
    rmSync(parent, { recursive: true });
  });

  it('clears a problem by its fix, and by a comment', async () => {
    for (const choice of [0, -1]) {
      await shows(document.uri, PLANTED);
      await vscode.workspace.applyEdit((await quickFixes()).at(choice)!.edit!);
      await shows(document.uri);
      assert.equal(document.getText().includes('// cacheglass-ignore mapper-scope-mismatch'), choice === -1);
      await restore();
    }
  });

  it('says in the language status what it checked, and what it could not', async () => {
    const { features } = await extension();
    const { item } = features.language.status;
    await eventually(() => assert.match(item.text, /^Cacheglass: 1 controller.* checked$/));
    assert.equal(item.severity, vscode.LanguageStatusSeverity.Information);
    await replace('public class', 'public class class');
    await eventually(() => assert.match(item.detail, /WebsiteReconciler.java has a syntax error/));
    assert.deepEqual(
      [item.text, item.severity],
      ['Cacheglass: nothing checked', vscode.LanguageStatusSeverity.Warning],
    );
    await run(item.command.command, ...item.command.arguments);
    assert.match(host.page.page.sections[0].lines[0].links[0].label, /^WebsiteReconciler.java:\d+$/);
    await run('workbench.action.closeActiveEditor');
  });

  it('marks a shared selector where it is typed, when it breaks files that are closed', async () => {
    const metadata = await vscode.workspace.openTextDocument(sibling('Metadata.java'));
    await withText(metadata, 'managed-by=websites', 'managed-by=website', async () => {
      await shows(metadata.uri, 'Cacheglass: selector-excludes-own-object');
      const [{ range, relatedInformation }] = vscode.languages.getDiagnostics(metadata.uri);
      assert.equal(metadata.getText(range), 'managed-by=website');
      assert.ok(
        relatedInformation.some(({ location }) => location.uri.path.endsWith('ServiceDependent.java')),
      );
    });
    await shows(metadata.uri);
  });

  it('completes and defines the name of a dependent', async () => {
    const [link] = await run<vscode.LocationLink[]>(
      'vscode.executeDefinitionProvider',
      document.uri,
      positionOf('dependsOn = "ser'),
    );
    assert.match(document.lineAt(link.targetRange.start).text, /name = "server"/);
    await replace('dependsOn = "content"', 'dependsOn = "c"');
    const { items } = await run<vscode.CompletionList>(
      'vscode.executeCompletionItemProvider',
      document.uri,
      positionOf('dependsOn = "c'),
    );
    assert.ok(items.some(({ label, detail }) => label === 'content' && detail?.startsWith('Dependent')));
  });

  it('sees a file that is not open come, change and go', async () => {
    // The editor's watcher can miss folders that were made in a burst, as the example's were.
    const uri = vscode.Uri.file(path.join(workspace, 'SampleReconciler.java'));
    try {
      for (const selector of ['a:b', 'a=b', 'a;b']) {
        writeFileSync(uri.fsPath, reconciler(`"${selector}"`));
        await shows(uri, ...(selector === 'a=b' ? [] : ['Cacheglass: invalid-selector']));
      }
    } finally {
      rmSync(uri.fsPath);
    }
    await shows(uri);
  });

  it("lists a finding that has no line on its origin's page, until it clears", async () => {
    const page = vscode.Uri.parse('cacheglass-problems:/elsewhere');
    const finding = {
      rule: 'retries-exhausted',
      severity: 'warning',
      evidence: 'live',
      message: 'No retry is left.',
    } as const;
    host.findings.set('elsewhere', [{ ...finding, subject: { controller: 'other' } }]);
    await shows(page, 'Cacheglass (live): retries-exhausted');
    assert.match((await vscode.workspace.openTextDocument(page)).getText(), /No retry is left/);
    host.findings.set('elsewhere', []);
    await shows(page);
  });

  it('says so and comes back when its server is killed, with unsaved edits', async () => {
    const started: ChildProcess[] = [];
    const note = (message: unknown) => started.push((message as { process: ChildProcess }).process);
    subscribe('child_process', note);
    await run('cacheglass.restartLanguageServer').then(() => unsubscribe('child_process', note));
    await shows(document.uri, PLANTED);
    const server = started.find(({ spawnargs }) =>
      spawnargs.some((each) => each.endsWith(path.join('dist', 'server.js'))),
    )!;
    server.kill('SIGKILL');
    await replace('Website.class, true', 'Website.class');
    await replace('Metadata.SELECTOR', '"a:b"');
    await shows(document.uri, 'Cacheglass: invalid-selector');
    const output = path.join(host.context.logUri.fsPath, 'Cacheglass.log');
    await eventually(() => assert.match(readFileSync(output, 'utf8'), /got closed\. Server will restart/));
  });

  describe('while attached', () => {
    let [api, operator, session, namespace] = [] as unknown as [Api, Child, Session, string];

    const lenses = async (uri: vscode.Uri) => {
      const { lineAt } = await vscode.workspace.openTextDocument(uri);
      const found = await run<vscode.CodeLens[]>('vscode.executeCodeLensProvider', uri);
      return found
        .map(({ range, command }) => `${command!.title} @ ${lineAt(range.start.line).text.trim()}`)
        .join('\n');
    };

    before(async () => {
      const [cluster, classpath] = await Promise.all([sharedCluster(), compileExample(folder)]);
      api = cluster.api;
      await defineWebsites(api);
      namespace = await api.namespace('language');
      await api.apply(website(namespace, 'shop', { login: true }));
      operator = startExample(folder, classpath, cluster.kubeconfig);
      session = await attach(localTarget(await announcementOf(operator)));
      host.sessions.add(session);
    });

    after(async () => {
      host.sessions.remove(session.id);
      await operator.stop();
      await deleteWebsite(api, namespace, 'shop');
    });

    it('upgrades the source finding in place, and keeps its fix', async () => {
      await eventually(() => {
        const same = problems(document.uri).filter((each) => each.endsWith('mapper-scope-mismatch'));
        assert.deepEqual(same, ['Cacheglass (live): mapper-scope-mismatch']);
      });
      const { range, message } = vscode.languages
        .getDiagnostics(document.uri)
        .find(({ message }) => message.includes('shop') && /mapper/i.test(message))!;
      assert.match(document.lineAt(range.start).text, /fromOwnerReferences/, message);
      const actions = await run<vscode.CodeAction[]>(
        'vscode.executeCodeActionProvider',
        document.uri,
        range,
        'quickfix',
      );
      assert.ok(actions.some(({ isPreferred }) => isPreferred));
    });

    it('shows counts and states above the code, and follows the cluster', async () => {
      await eventually(async () =>
        assert.match(await lenses(document.uri), /^1 primary.* @ public class WebsiteReconciler/m),
      );
      await eventually(async () => assert.match(await lenses(document.uri), /^1 Secret object cached @ /m));
      await api.apply(website(namespace, 'blog'));
      await eventually(async () =>
        assert.match(
          await lenses(sibling('ServerDependent.java')),
          /^server: 2 not ready @ .*\n2 Deployment objects cached @ /,
        ),
      );
      await deleteWebsite(api, namespace, 'blog', operator);
    });

    it('counts what a selector matches, also after it is edited', async () => {
      await eventually(async () =>
        assert.match(
          await hoverAt('Metadata.SEL'),
          /Selects objects where[^]*website-operator: matches 1 cached Secret object\./,
        ),
      );
      await replace('Metadata.SELECTOR', '"absent"');
      await eventually(async () =>
        assert.match(await hoverAt('"abs'), /matches 0 of 1 cached Secret object\. The operator runs with "/),
      );
    });

    it('says above an edited selector what it would lose and gain, and whose secondary that is', async () => {
      const settings = vscode.workspace.getConfiguration('cacheglass');
      const metadata = await vscode.workspace.openTextDocument(sibling('Metadata.java'));
      const titles = async () => (await lenses(metadata.uri)).replace(/ @ .*SELECTOR = .*/g, '').split('\n');
      const theme = {
        apiVersion: 'v1',
        kind: 'ConfigMap',
        metadata: { namespace, name: 'theme', labels: { look: namespace } },
      };
      await api.apply(theme);
      assert.deepEqual(await titles(), ['']);
      await settings.update('kubeconfig', (await sharedCluster()).kubeconfig, true);
      await withText(metadata, 'managed-by=websites', `look=${namespace}`, () =>
        eventually(async () => {
          const [bereft, lost, gained] = await titles();
          assert.equal(bereft, `${namespace}/shop would lose a secondary`);
          assert.match(lost, new RegExp(`^Would lose \\w+ ${namespace}/shop and \\d more$`));
          assert.equal(gained, `Would gain ConfigMap ${namespace}/theme`);
        }),
      ).finally(() => settings.update('kubeconfig', undefined, true));
      await api.delete(theme);
    });

    it('says on the line at which runs fail how many do, and stays on it through an edit', async () => {
      await api.apply(website(namespace, 'shop', { login: true, html: 'Again' }));
      const failing = async () =>
        (await lenses(document.uri)).split('\n').find((each) => each.includes('failing here'));
      const line = await eventually(async () => {
        assert.match((await failing()) ?? '', /\/shop is failing here · \d+ failed runs · 409 secrets .* @ /);
        return (await failing())!.split(' @ ')[1];
      });
      assert.match(await lenses(document.uri), /^1 primary · 1 failing @ public class/m);
      await replace('package com.example.websites;', 'package com.example.websites;\n\n\n');
      await eventually(async () => assert.equal((await failing())?.split(' @ ')[1], line));
    });

    it('marks the age when the operator stops, and goes back to the source finding on detaching', async () => {
      await operator.stop();
      await eventually(async () => assert.match(await lenses(document.uri), /disconnected · \d+ s old/));
      host.sessions.remove(session.id);
      await shows(document.uri, PLANTED);
      assert.equal(await lenses(document.uri), '');
    });
  });
});
