import assert from 'node:assert/strict';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import * as vscode from 'vscode';
import { PodToken } from '../../src/editor/attach/pod-token';
import { kubeOptions } from '../../src/editor/core/clusters';
import type { Host } from '../../src/editor/core/host';
import { AttachError } from '../../src/live';
import { eventually } from '../../dev/eventually';
import { fakeProbe, TOKEN } from '../unit/live/fake-probe';
import { extension, workspace } from './support';

describe("A workspace's settings, and a token that is stored for a fake probe", () => {
  const file = path.join(workspace, '.vscode', 'settings.json');
  const settings = () => vscode.workspace.getConfiguration('cacheglass');
  const heard: (string | undefined)[] = [];
  let host: Host, trusted: Awaited<ReturnType<typeof fakeProbe>>, other: typeof trusted;

  async function saveTargets(targets: object[], more: object = {}) {
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, JSON.stringify({ 'cacheglass.targets': targets, ...more }));
    await eventually(() => assert.equal(JSON.stringify(settings().get('targets')), JSON.stringify(targets)));
    return host.attachSections.find(({ title }) => title === 'Saved')!.entries();
  }

  /** Chooses an entry, and declines any box that asks for a token. */
  async function choose(entry: { run(): unknown }) {
    let ended = false;
    void Promise.resolve(entry.run()).finally(() => (ended = true));
    await eventually(async () => {
      await vscode.commands.executeCommand('workbench.action.closeQuickOpen');
      assert.ok(ended);
    });
  }

  before(async () => {
    ({ host } = await extension());
    trusted = await fakeProbe();
    other = await fakeProbe({
      info(request, response) {
        heard.push(request.headers.authorization);
        response.end();
      },
    });
    await host.context.secrets.store(`token:${trusted.url}`, TOKEN);
  });

  after(async () => {
    for (const { id } of host.sessions.all) host.sessions.remove(id);
    await host.context.secrets.delete(`token:${trusted.url}`);
    trusted.close();
    other.close();
    rmSync(path.dirname(file), { recursive: true, force: true });
  });

  it('cannot send it to another address, however that is spelt or named', async () => {
    const [ours, theirs] = [trusted, other].map(({ url }) => new URL(url).host);
    const urls = [
      other.url,
      `${other.url}/${trusted.url}`,
      `${other.url}#${trusted.url}`,
      `http://${ours}@${theirs}`,
    ];
    const entries = await saveTargets([...urls, trusted.url].map((url) => ({ name: trusted.url, url })));
    assert.deepEqual(
      entries.map(({ detail }) => detail),
      [...urls, trusted.url],
    );
    for (const entry of entries) await choose(entry);
    assert.deepEqual(heard, []);
    assert.deepEqual(
      host.sessions.all.map(({ id }) => id),
      [trusted.url],
    );
  });

  it('cannot choose the kubeconfig, or the context to compare with', async () => {
    const before = kubeOptions();
    const kubeconfig = path.join(workspace, 'kubeconfig');
    const [entry] = await saveTargets([{ pod: 'operator', kubeconfig }], {
      'cacheglass.kubeconfig': kubeconfig,
      'cacheglass.context': 'theirs',
    });
    assert.match(entry!.label, /is not valid/);
    assert.deepEqual(kubeOptions(), before);
  });

  it("cannot get a pod's token for another cluster, namespace, workload or port", async () => {
    const destination = { server: trusted.url, namespace: 'a', kind: 'pod', name: 'operator', port: 1 };
    const reason = new AttachError('authenticate', 'The pod names no Secret.', '');
    const storedFor = async (changed: object) => {
      const token = new PodToken(host.context.secrets, { ...destination, ...changed });
      await token.settle(() => Promise.resolve());
      return token.get(reason);
    };
    // As if the user had answered its box.
    await Object.assign(new PodToken(host.context.secrets, destination), { typed: TOKEN } as object).settle(
      () => Promise.resolve(),
    );
    assert.equal(await storedFor({}), TOKEN);
    for (const changed of [
      { server: other.url },
      { namespace: 'b' },
      { kind: 'deployment' },
      { name: 'other' },
      { port: 2 },
    ])
      assert.equal(await storedFor(changed), undefined);
  });
});
