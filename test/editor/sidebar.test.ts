import assert from 'node:assert/strict';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { ruleTitles } from '../../src/rules';
import type { Host } from '../../src/editor/core/host';
import type { PagePanel } from '../../src/editor/core/page-panel';
import type { Explorer } from '../../src/editor/explorer';
import type { TreeNode } from '../../src/editor/tree/tree';
import type { Api } from '../../dev/api';
import { type Cluster, sharedCluster } from '../../dev/cluster';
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
import type { Child } from '../../dev/processes';
import { extension, workspace } from './support';

const run = vscode.commands.executeCommand;
const configure = (name: string, value: unknown) =>
  vscode.workspace.getConfiguration('cacheglass').update(name, value, true);

describe('The sidebar, attached to the example operator', () => {
  let [cluster, api, host, explorer, panel, operator] = [] as unknown as [
    Cluster,
    Api,
    Host,
    Explorer,
    PagePanel,
    Child,
  ];
  let [folder, namespace] = ['', ''];
  const top = ['website-operator'];
  const caches = [...top, 'website-reconciler', 'Caches'];
  const primaries = [...top, 'website-reconciler', 'Primaries'];
  const key = (name: string) => `${namespace}/${name}`;

  /** Expands rows by label. An open row is not read again by this, so what it sees later was pushed. */
  async function nodeAt(...labels: string[]): Promise<TreeNode> {
    let node: TreeNode | undefined;
    for (const label of labels) {
      const children = await explorer.rows.getChildren(node);
      node = children.find(({ row }) => row.label === label);
      assert.ok(
        node,
        `No "${label}" among: ${children.map(({ row }) => row.label || row.description).join(', ')}`,
      );
    }
    return node!;
  }
  const linesAt = async (...labels: string[]) =>
    (await explorer.rows.getChildren(await nodeAt(...labels))).map(({ row }) =>
      [row.label, row.description].filter(Boolean).join(' | '),
    );
  const shows = (labels: string[], expected: (string | RegExp)[]) =>
    eventually(async () => {
      const lines = await linesAt(...labels);
      assert.deepEqual(
        lines,
        expected.map((each, at) => (each instanceof RegExp && each.test(lines[at]) ? lines[at] : each)),
      );
    });
  const reportLines = () => panel.page!.sections.flatMap(({ lines = [] }) => lines);
  const activeLine = () =>
    vscode.window.activeTextEditor!.document.lineAt(vscode.window.activeTextEditor!.selection.start).text;

  before(async () => {
    folder = copyExample(workspace);
    const [internals, started, classpath] = await Promise.all([
      extension(),
      sharedCluster(),
      compileExample(folder),
    ]);
    [cluster, api, host] = [started, started.api, internals.host];
    [explorer, panel] = [internals.features.explorer as Explorer, internals.host.page];
    // Earlier suites came and went in this workspace. A new server reads it as it is, without the file watcher.
    await run('cacheglass.restartLanguageServer');
    await defineWebsites(api);
    namespace = await api.namespace('sidebar');
    operator = startExample(folder, classpath, cluster.kubeconfig);
    await configure('autoAttach', true);
    await eventually(() => nodeAt(...caches, 'Ingress'), 120_000);
  });

  after(async () => {
    for (const name of ['autoAttach', 'kubeconfig']) await configure(name, undefined);
    for (const { id } of host.sessions.all) host.sessions.remove(id);
    await operator?.stop();
    for (const name of ['shop', 'intranet']) await deleteWebsite(api, namespace, name);
    await run('workbench.action.closeAllEditors');
    rmSync(folder, { recursive: true });
  });

  it('follows cache rows, index rows and node states as a resource comes, changes and goes', async () => {
    const [contents, byTeam] = [
      [...caches, 'ConfigMap'],
      [...caches, 'Website', 'Index: by-team'],
    ];
    for (const labels of [[...contents, 'Objects'], [...contents, 'Primary → secondary'], byTeam])
      await shows(labels, ['Empty']);

    await api.apply(website(namespace, 'blog'));
    await shows([...contents, 'Objects', namespace], [/^blog \| version \d+$/]);
    await shows([...contents, 'Primary → secondary'], [`${key('blog')} | ${key('blog')}`]);
    await shows([...contents, 'Secondary → primary', key('blog')], [key('blog')]);
    await shows(byTeam, [`web | ${key('blog')}`]);
    const blog = [...primaries, key('blog')];
    await shows(blog, [
      'content | ready',
      'server | not ready',
      'service | waiting for server',
      /^ingress \| waiting for/,
    ]);
    await shows([...blog, 'server'], [/^Ready postcondition \| false/, key('blog')]);

    await makeServerReady(api, namespace, 'blog');
    await shows(blog, [
      'content | ready',
      'server | ready',
      'service | ready',
      'ingress | precondition false',
    ]);
    await api.apply(website(namespace, 'blog', { team: 'sales', host: 'blog.example.com' }));
    await shows(blog, ['content | ready', 'server | ready', 'service | ready', 'ingress | ready']);
    await shows(byTeam, [`sales | ${key('blog')}`]);

    await deleteWebsite(api, namespace, 'blog', operator);
    for (const labels of [[...contents, 'Objects'], [...contents, 'Primary → secondary'], byTeam])
      await shows(labels, ['Empty']);
    await shows(primaries, ['None']);
    assert.deepEqual(host.findings.all, []);
  });

  it('opens YAML that follows the object, except while paused', async () => {
    await api.apply(website(namespace, 'shop'));
    await run(
      'cacheglass.openObject',
      await eventually(() => nodeAt(...caches, 'ConfigMap', 'Objects', namespace, 'shop')),
    );
    const { document } = vscode.window.activeTextEditor!;
    assert.equal(document.languageId, 'yaml');
    assert.match(document.getText(), /index.html: <h1>shop<\/h1>/);
    await api.apply(website(namespace, 'shop', { html: 'Sale' }));
    await eventually(() => assert.match(document.getText(), /index.html: Sale/));

    await run('cacheglass.pause');
    await api.apply(website(namespace, 'shop', { html: 'Closed' }));
    await eventually(async () =>
      assert.match((await nodeAt(...top, 'Paused')).row.description!, /^[2-9] s old/),
    );
    assert.match(document.getText(), /# Not live[^]*index.html: Sale/);
    await run('cacheglass.resume');
    await eventually(() => assert.match(document.getText(), /index.html: Closed/));
  });

  it('pages a long list, and filters it by name and by label', async () => {
    const other = await api.namespace('sidebar-many');
    const maps = Array.from({ length: 60 }, (_, index) => ({
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: {
        namespace: other,
        name: `page-${100 + index}`,
        labels: { 'managed-by': 'websites', tens: `t${Math.floor(index / 10)}` },
      },
    }));
    await Promise.all(maps.map((each) => api.apply(each)));
    const list = [...caches, 'ConfigMap', 'Objects', other];
    await eventually(async () =>
      assert.deepEqual((await linesAt(...list)).slice(50), ['Show more | 10 left']),
    );
    const { command } = explorer.rows.getTreeItem(await nodeAt(...list, 'Show more'));
    await run(command!.command);
    await eventually(async () => assert.equal((await linesAt(...list)).length, 60));

    await run('cacheglass.filter', '-157 -l tens in (t5)');
    await shows(list, [/^page-157/]);
    await eventually(async () =>
      assert.match((await nodeAt(...caches, 'ConfigMap')).row.description!, /^1 of 61 · /),
    );
    await run('cacheglass.filter', '-157 -l tens=t4');
    await shows(list.slice(0, -1), ['Nothing matches the filter']);
    await run('cacheglass.clearFilter');
    await Promise.all(maps.map((each) => api.delete(each)));
  });

  it('leads from rows to their classes', async () => {
    await run('cacheglass.goToCode', await nodeAt(...top, 'website-reconciler'));
    assert.match(activeLine(), /class WebsiteReconciler/);
    await run('cacheglass.goToCode', await nodeAt(...primaries, key('shop'), 'server'));
    assert.match(activeLine(), /class ServerDependent/);
    const { command } = explorer.rows.getTreeItem(
      await nodeAt(...primaries, key('shop'), 'server', 'Ready postcondition'),
    );
    await run(command!.command);
    assert.match(activeLine(), /class Available/);
  });

  it('does not take the selection for a row that was lost in a redraw', async () => {
    await run('workbench.action.closeAllEditors');
    host.selection.set((await nodeAt(...primaries, key('shop'), 'server')).place);
    // This is what VS Code hands to a menu's command when it has forgotten the row.
    await run('cacheglass.goToCode', undefined, undefined);
    assert.equal(vscode.window.activeTextEditor, undefined);
    await run('cacheglass.goToCode');
    assert.match(activeLine(), /class ServerDependent/);
    host.selection.set(undefined);
  });

  it('badges the planted fault, explains it without a cluster, and points at its line', async () => {
    await api.apply(website(namespace, 'intranet', { login: true }));
    await shows(
      [...caches, 'Secret', 'Primary → secondary'],
      [`intranet | no such primary; did you mean ${key('intranet')}?`],
    );
    // The first reconcile creates the Secret. Only the next one finds that it cannot see it.
    await api.apply(website(namespace, 'intranet', { login: true, html: 'News' }));
    await eventually(async () =>
      assert.equal((await nodeAt(...caches, 'Secret')).row.badge?.severity, 'error'),
    );
    await eventually(async () =>
      assert.match((await nodeAt(...top, '1 failing', key('intranet'))).row.description!, /^\d× 409/),
    );
    await eventually(() => assert.equal(explorer.rows.view.badge?.value, 1));
    assert.match(explorer.statusBar.item.text, /website-operator: 1 failing$/);
    await run('cacheglass.goToCode', await nodeAt(...top, 'Mapper scope mismatch'));
    assert.match(activeLine(), /fromOwnerReferences/);

    const secret = await nodeAt(...caches, 'Secret', 'Objects', namespace, 'intranet');
    await run('cacheglass.explainSecondary', { ...secret.place, primary: key('intranet') });
    assert.equal(reportLines()[0].status, 'notChecked');
    assert.equal(panel.page!.title, 'It cannot');
    await eventually(() =>
      assert.match(panel.page!.code!.excerpt!, /fromOwnerReferences\(Website.class, true\)/),
    );
    await panel.page!.code!.follow!();
    assert.match(activeLine(), /fromOwnerReferences/);

    await run('cacheglass.explainReconcile', await nodeAt(...primaries, key('shop')));
    assert.match(
      reportLines()
        .map(({ text }) => text)
        .join('\n'),
      /A reconcile ran .* because/,
    );
  });

  it('compares with the cluster only when it has one, and diffs an object', async () => {
    const contents = await nodeAt(...caches, 'ConfigMap');
    await run('cacheglass.compareWithCluster', contents);
    assert.match(reportLines()[0].text, /^Not checked. There is no kubeconfig/);

    await configure('kubeconfig', cluster.kubeconfig);
    await api.apply({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { namespace, name: 'unlabelled' } });
    await run('cacheglass.compareWithCluster', contents);
    assert.match(reportLines()[0].text, /^The cache agrees with the cluster/);
    assert.match(panel.page!.sections[1].heading!, /left out/);

    await run('cacheglass.diffObject', await nodeAt(...caches, 'Secret', 'Objects', namespace, 'intranet'));
    const { original, modified } = await eventually(() => {
      const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input as vscode.TabInputTextDiff;
      assert.ok(input.original);
      return input;
    });
    const secret = (await api.get({
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: { namespace, name: 'intranet' },
    }))!;
    for (const uri of [original, modified]) {
      const text = (await vscode.workspace.openTextDocument(uri)).getText();
      assert.ok(text.includes(secret.metadata.uid) && !text.includes(secret.data.password), text);
    }
  });

  it('lists a stale object, and diffs it three ways', async () => {
    // A fake in front of the real session, since a healthy operator is neither stale nor behind its own writes.
    const real = host.sessions.all[0];
    const aged = (object) => (object?.name === 'shop' ? { ...object, resourceVersion: '1' } : object);
    const fake = {
      id: 'fake',
      info: real.info,
      status: real.status,
      state: {
        ...real.state,
        sources: real.state.sources.map((source) => ({ ...source, temporarySize: 1 })),
      },
      onChange: () => ({ dispose() {} }),
      close() {},
      async read(route, query) {
        const answer = await real.read(route, { ...query, layer: undefined });
        if (route === 'objects') return { ...answer, items: answer.items.map(aged) };
        return route === 'object' ? { ...answer, summary: aged(answer.summary) } : answer;
      },
    };
    const { place } = await nodeAt(...caches, 'ConfigMap');
    host.sessions.add(fake as never);
    try {
      await run('cacheglass.compareWithCluster', { ...place, sessionId: 'fake' });
      const [stale] = reportLines();
      assert.match(stale.text, /shop is stale: version 1 in the cache, and \d+ in the cluster/);
      await stale.links![0].follow();
      await eventually(() => {
        assert.match(
          vscode.window.tabGroups.activeTabGroup.activeTab!.label,
          /cluster ↔ cache ↔ just written/,
        );
        const texts = vscode.workspace.textDocuments.map((document) => document.getText()).join('');
        assert.match(texts, /shop, in the cluster\napiVersion/);
        assert.match(texts, /shop, in the temporary cache of website-operator\napiVersion/);
      });
    } finally {
      host.sessions.remove('fake');
    }
  });

  it('shows a finding at the level that cacheglass.json gives it', async () => {
    const config = `${folder}/cacheglass.json`;
    const badge = async () => (await nodeAt(...caches, 'Secret')).row.badge?.severity;
    const setLevel = (level: string) => {
      const rules = Object.fromEntries(Object.keys(ruleTitles).map((rule) => [rule, level]));
      return vscode.workspace.fs.writeFile(vscode.Uri.file(config), Buffer.from(JSON.stringify({ rules })));
    };
    await run('cacheglass.reveal');
    await eventually(async () => assert.equal(await badge(), 'error'));
    await setLevel('warning');
    await eventually(async () => assert.equal(await badge(), 'warning'));
    await setLevel('off');
    await shows(top, ['1 failing', /^website-reconciler/]);
    await eventually(async () => assert.equal(await badge(), undefined));
    rmSync(config);
    await eventually(async () => assert.equal(await badge(), 'error'));
  });

  it('never shows a new finding that is silenced, not even for a moment', async () => {
    const config = vscode.Uri.file(`${folder}/cacheglass.json`);
    await vscode.workspace.fs.writeFile(config, Buffer.from('{"rules": {"mapper-scope-mismatch": "off"}}'));
    const [{ id }] = host.sessions.all;
    const rulesOf = (owner: string) =>
      host.findings
        .shown(owner)
        .map(({ rule }) => rule)
        .filter((rule) => rule !== 'reconcile-failing' && rule !== 'retries-exhausted');
    await eventually(() => assert.deepEqual(rulesOf(id), ['create-conflict']));
    const seen = new Set<string>();
    const listener = host.findings.onDidChange(() => rulesOf('replica').forEach((rule) => seen.add(rule)));
    host.findings.set('replica', host.findings.of(id));
    await eventually(() => assert.deepEqual([...seen], ['create-conflict']));
    listener.dispose();
    host.findings.set('replica', []);
    rmSync(config.fsPath);
    await eventually(() => assert.ok(rulesOf(id).includes('mapper-scope-mismatch')));
  });

  it('hides a finding whose line has a suppression comment', async () => {
    const editor = await vscode.window.showTextDocument(vscode.Uri.file(reconcilerOf(folder)));
    const { document } = editor;
    const [{ id }] = host.sessions.all;
    const isShown = () => host.findings.shown(id).some(({ rule }) => rule === 'mapper-scope-mismatch');
    assert.ok(isShown());
    const { end } = document.lineAt(
      document.positionAt(document.getText().indexOf('Website.class, true')),
    ).range;
    const comment = ' // cacheglass-ignore mapper-scope-mismatch';
    assert.ok(await editor.edit((edit) => edit.insert(end, comment)));
    await eventually(() => assert.ok(!isShown()));
    assert.ok(
      await editor.edit((edit) => edit.delete(new vscode.Range(end, end.translate(0, comment.length)))),
    );
    await document.save();
    await eventually(() => assert.ok(isShown()));
  });

  it('keeps the last state when the operator stops, and clears the findings when the fixed one starts', async () => {
    const file = reconcilerOf(folder);
    writeFileSync(file, readFileSync(file, 'utf8').replace('Website.class, true', 'Website.class'));
    const fixed = await compileExample(folder);
    await run('cacheglass.reveal');
    await operator.stop();
    await eventually(() =>
      assert.match(explorer.statusBar.item.text, /website-operator: disconnected · \d+ s old/),
    );
    await eventually(async () => assert.match((await nodeAt(...top)).row.description!, /^disconnected/));
    await shows([...top, '1 was failing'], [/intranet \| \d+× 409/]);
    await shows(primaries, [/shop \| was waiting/]);
    const [{ id: sessionId }] = host.sessions.all;
    await eventually(() => assert.deepEqual(host.findings.shown(sessionId), []));
    assert.equal(host.findings.coverageOf(sessionId)?.nothingChecked, true);
    for (const why of ['explainReconcile', 'explainSecondary']) {
      await run('workbench.action.closeAllEditors');
      await run(`cacheglass.${why}`, { sessionId, controller: 'website-reconciler', primary: key('shop') });
      assert.deepEqual(new Set(reportLines().map(({ status }) => status)), new Set(['broken']));
      assert.match(panel.page!.title, /^The operator is not running/);
    }

    operator = startExample(folder, fixed, cluster.kubeconfig);
    await shows([...caches, 'Secret', 'Primary → secondary'], [`${key('intranet')} | ${key('intranet')}`]);
    await shows(top, ['website-reconciler | Website']);
    assert.equal(host.sessions.all.length, 1);
  });

  it('has written neither a value of a Secret nor the token to its log', async () => {
    const { token } = await announcementOf(operator);
    const secret = await api.get({
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: { namespace, name: 'intranet' },
    });
    const { password } = secret!.data;
    const log = readFileSync(`${host.context.logUri.fsPath}/Cacheglass.log`, 'utf8');
    assert.match(log, /website-operator/);
    for (const hidden of [token, password, atob(password)]) assert.ok(!log.includes(hidden), log);
  });

  it('detaches for good, attaches to a URL with the stored token, and takes an open object along', async () => {
    const { url, token } = await announcementOf(operator);
    await run('cacheglass.openObject', await nodeAt(...caches, 'ConfigMap', 'Objects', namespace, 'shop'));
    const { document } = vscode.window.activeTextEditor!;
    await run('cacheglass.detach');
    await eventually(() => assert.match(document.getText(), /The operator is not attached/));
    // Auto-attach looks twice in this time, and may not have looked since the restart.
    await sleep(3500);
    assert.deepEqual(await explorer.rows.getChildren(), []);
    await host.context.secrets.store(`token:${url}`, token);
    await run('cacheglass.attachToUrl', `${url}/`);
    assert.deepEqual(
      host.sessions.all.map(({ id }) => id),
      [url],
    );
    await api.apply(website(namespace, 'shop', { html: 'Back' }));
    await eventually(() =>
      assert.match(document.getText(), /website-operator\napiVersion[^]*index.html: Back/),
    );
  });

  it('copies an argument that names an agent outside the extension', async () => {
    await run('cacheglass.copyAgentArgument');
    const jar = /-javaagent:([^"]+)/.exec(await vscode.env.clipboard.readText())![1];
    assert.ok(existsSync(jar) && !jar.startsWith(host.context.extensionPath));
  });
});
