// Checks a repository of 2,000 Java files, one module of which is an operator, cold and after edits. Given the folders
// of Go operators as arguments, it checks those instead.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import * as path from 'node:path';
import { filesUnder } from '../../dev/tools';
import { createJavaParser } from '../../src/source/java/syntax/parser';
import { cacheglassJson } from '../bed/cli';
import { copyExample, reconcilerOf } from '../../dev/example';
import { LanguageClient } from '../bed/language-client';
import { pom, type Tree, writeTree } from '../bed/projects';
import { guard } from './figures';
import { measureGo } from './go-source';
import { benchmark, median, percentile, spread, timeInTurn } from './measure';

const FILES = 2000;
const EDITS = 200;

/** About 150 lines of ordinary code. */
function service(module: number, index: number): string {
  const methods = Array.from(
    { length: 10 },
    (_, method) => `
  /** Totals the orders of one customer, leaving out those that were cancelled. */
  public Map<String, Long> total${method}(List<Order> orders, String customer) {
    Map<String, Long> totals = new HashMap<>();
    for (Order order : orders) {
      if (!order.customer().equals(customer) || order.state() == State.CANCELLED) {
        continue;
      }
      totals.merge(order.item() + "-${method}", order.price() * ${index + 1}L, Long::sum);
    }
    log.fine(() -> String.format("%d items for %s", totals.size(), customer));
    return totals;
  }
`,
  );
  return `package com.example.m${module};

import java.util.*;
import java.util.logging.Logger;

public class Service${index} extends Base implements Closeable {
  private static final Logger log = Logger.getLogger(Service${index}.class.getName());
${methods.join('')}}
`;
}

function repository(files: number): { root: string; reconciler: string } {
  const tree: Tree = { 'pom.xml': pom('<packaging>pom</packaging>', 'root') };
  for (let index = 0; index < files; index++) {
    const module = Math.floor(index / 100);
    tree[`m${module}/pom.xml`] = pom('', `m${module}`);
    tree[`m${module}/src/main/java/com/example/m${module}/Service${index}.java`] = service(module, index);
  }
  const root = writeTree(tree);
  return { root, reconciler: reconcilerOf(copyExample(root)) };
}

async function coldCheck(root: string): Promise<void> {
  const parser = await createJavaParser();
  const files = filesUnder(root).filter((file) => file.endsWith('.java'));
  const { check, parse } = await timeInTurn(3, {
    parse: async () => files.forEach((file) => parser.parse(readFileSync(file, 'utf8'))!.delete()),
    check: async () => assert.equal((await cacheglassJson(['check', root])).json.findings.length, 1),
  });
  console.log(`cold check, with the start of Node: ${spread(check, 'ms')}`);
  console.log(`parsing every file once: ${spread(parse, 'ms')}`);
  guard('A cold `check` of 2,000 files ÷ parsing each once', median(check) / median(parse));
}

/** From sending an edit to the reconciler until its new diagnostics arrive. Each edit mends or restores the fault. */
async function edits(files: number, { root, reconciler }: ReturnType<typeof repository>): Promise<void> {
  const client = await LanguageClient.start(root);
  await client.nextDiagnostics();
  const faulty = readFileSync(reconciler, 'utf8');
  const mended = faulty.replace('Website.class, true', 'Website.class, false');
  let count = 0;
  const edit = async (text: string, expected: number) => {
    await Promise.all([client.nextDiagnostics(), client.type(reconciler, `${text}// ${count++}\n`)]);
    assert.equal(client.diagnostics(reconciler).length, expected);
  };
  const times = await timeInTurn(EDITS / 2, { mend: () => edit(mended, 0), restore: () => edit(faulty, 1) });
  client.stop();
  const all = [...times.mend, ...times.restore];
  console.log(`edit among ${files} other files: ${spread(all, 'ms')}`);
  guard('From an edit to its diagnostics, p95 in ms', percentile(all, 0.95));
}

benchmark(async () => {
  const checkouts = process.argv.slice(2);
  for (const folder of checkouts) {
    const { owner, cold, edit } = await measureGo(path.resolve(folder));
    guard('A cold `check` ÷ parsing each file once', cold, owner);
    guard('An edit in a reconciler, p95 in ms', edit, owner);
  }
  if (checkouts.length > 0) return;
  const standard = repository(FILES);
  await coldCheck(standard.root);
  await edits(0, repository(0));
  await edits(FILES, standard);
  await edits(10 * FILES, repository(10 * FILES));
});
