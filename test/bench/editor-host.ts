// The part of editor.bench.ts that runs inside the extension host.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { Explorer } from '../../src/editor/explorer';
import { eventually } from '../../dev/eventually';
import { extension } from '../editor/support';

export interface HostFigures {
  activationMs: number;
  extraMegabytes: number;
  /** The least that the heap held beyond its start in the second half, which leaves out most garbage. */
  keptMegabytes: number;
  /** Each time that VS Code took the watched row, with the version that it showed. */
  draws: { at: number; version: number }[];
}

const folder = process.env.CACHEGLASS_BENCH_FOLDER!;

it('measures the extension host', async () => {
  const { url, token, kubeconfig, controller, source, seconds } = JSON.parse(
    readFileSync(path.join(folder, 'plan.json'), 'utf8'),
  );
  await vscode.workspace.getConfiguration('cacheglass').update('kubeconfig', kubeconfig, true);
  // The editor's own extensions are still starting, in this same process.
  await sleep(8000);

  const before = process.memoryUsage();
  assert.ok(!vscode.extensions.getExtension('cacheglass.cacheglass')!.isActive);
  const startedAt = performance.now();
  const { host, features } = await extension();
  const figures: HostFigures = {
    activationMs: performance.now() - startedAt,
    extraMegabytes: 0,
    keptMegabytes: Infinity,
    draws: [],
  };

  await host.context.secrets.store(`token:${url}`, token);
  await vscode.commands.executeCommand('cacheglass.attachToUrl', url);
  const { rows } = features.explorer as Explorer;
  const watched = await eventually(async () => {
    const node = await rows.tree.find([
      url,
      `controller:${controller}`,
      'caches',
      source,
      'store',
      'wing-0',
      'wing-0/book-0',
    ]);
    assert.equal(node.row.label, 'book-0');
    return node;
  });
  await rows.view.reveal(watched);
  const getTreeItem = rows.getTreeItem.bind(rows);
  rows.getTreeItem = (node) => {
    if (node === watched)
      figures.draws.push({ at: Date.now(), version: Number(/\d+/.exec(node.row.description!)![0]) });
    return getTreeItem(node);
  };

  // The live rules catch up with the history, and then reach the cluster.
  await sleep(6000);
  writeFileSync(path.join(folder, 'ready'), '');
  for (let second = 0; second < seconds; second++) {
    await sleep(1000);
    const { rss, heapUsed, external } = process.memoryUsage();
    const heap = (heapUsed + external - before.heapUsed - before.external) / 1e6;
    figures.extraMegabytes = Math.max(figures.extraMegabytes, (rss - before.rss) / 1e6, heap);
    if (second >= seconds / 2) figures.keptMegabytes = Math.min(figures.keptMegabytes, heap);
  }

  writeFileSync(path.join(folder, 'calm'), '');
  await sleep(1000 + seconds * 500);
  writeFileSync(path.join(folder, 'figures.json'), JSON.stringify(figures));
}).timeout(0);
