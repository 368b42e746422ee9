// The part of editor.bench.ts that runs inside the extension host.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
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
  longestBlockMs: number;
  /** The same, less the time that its thread waited for a core. Only Linux tells that. */
  longestOwnBlockMs?: number;
  longestBlockWhenCalmMs: number;
  /** Under the same churn and for as long, before the extension is loaded: what the machine and the editor do alone. */
  longestBlockWithoutMs: number;
  /** Attaching loads the protocol's schemas and the kubeconfig reader, once. */
  longestBlockAttachingMs: number;
  longestOwnBlockAttachingMs?: number;
  /** Each time that VS Code took the watched row, with the version that it showed. */
  draws: { at: number; version: number }[];
}

const folder = process.env.CACHEGLASS_BENCH_FOLDER!;

/** Until the returned function is called, which gives the longest gap between ticks that was not a wait for a core. */
function watchOwnBlocks(): () => number | undefined {
  const file = '/proc/thread-self/schedstat';
  if (!existsSync(file)) return () => undefined;
  const ownTime = () => performance.now() - Number(readFileSync(file, 'utf8').split(' ')[1]) / 1e6;
  let [last, longest] = [ownTime(), 0];
  const timer = setInterval(() => {
    const now = ownTime();
    [last, longest] = [now, Math.max(longest, now - last)];
  }, 2);
  return () => (clearInterval(timer), longest);
}

it('measures the extension host', async () => {
  const { url, token, kubeconfig, controller, source, seconds } = JSON.parse(
    readFileSync(path.join(folder, 'plan.json'), 'utf8'),
  );
  await vscode.workspace.getConfiguration('cacheglass').update('kubeconfig', kubeconfig, true);
  // The editor's own extensions are still starting, in this same process.
  await sleep(8000);
  const delay = monitorEventLoopDelay({ resolution: 1 });
  delay.enable();
  writeFileSync(path.join(folder, 'without'), '');
  await sleep(seconds * 1000);
  const longestBlockWithoutMs = delay.max / 1e6;
  writeFileSync(path.join(folder, 'activating'), '');
  await sleep(3000);

  const before = process.memoryUsage();
  assert.ok(!vscode.extensions.getExtension('cacheglass.cacheglass')!.isActive);
  const startedAt = performance.now();
  const { host, features } = await extension();
  const figures: HostFigures = {
    activationMs: performance.now() - startedAt,
    extraMegabytes: 0,
    keptMegabytes: Infinity,
    longestBlockMs: 0,
    longestBlockWhenCalmMs: 0,
    longestBlockWithoutMs,
    longestBlockAttachingMs: 0,
    draws: [],
  };

  delay.reset();
  const longestOwnBlockAttaching = watchOwnBlocks();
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
  figures.longestBlockAttachingMs = delay.max / 1e6;
  figures.longestOwnBlockAttachingMs = longestOwnBlockAttaching();
  delay.reset();
  const longestOwnBlock = watchOwnBlocks();
  writeFileSync(path.join(folder, 'ready'), '');
  for (let second = 0; second < seconds; second++) {
    await sleep(1000);
    const { rss, heapUsed, external } = process.memoryUsage();
    const heap = (heapUsed + external - before.heapUsed - before.external) / 1e6;
    figures.extraMegabytes = Math.max(figures.extraMegabytes, (rss - before.rss) / 1e6, heap);
    if (second >= seconds / 2) figures.keptMegabytes = Math.min(figures.keptMegabytes, heap);
  }
  figures.longestBlockMs = delay.max / 1e6;
  figures.longestOwnBlockMs = longestOwnBlock();

  writeFileSync(path.join(folder, 'calm'), '');
  await sleep(1000);
  delay.reset();
  await sleep(seconds * 500);
  figures.longestBlockWhenCalmMs = delay.max / 1e6;
  writeFileSync(path.join(folder, 'figures.json'), JSON.stringify(figures));
}).timeout(0);
