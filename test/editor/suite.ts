// Runs inside the extension host. It reports through files, because the editor's console and exit code do not
// survive a host that is killed.
import Mocha from 'mocha';
import type { ChildProcess } from 'node:child_process';
import { subscribe } from 'node:diagnostics_channel';
import { appendFileSync, rmSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { format } from 'node:util';

const exchange = process.env.CACHEGLASS_TEST_EXCHANGE!;

/** Lists the processes that tests start, so that the launcher can end them however the host ends. */
function trackChildren(): void {
  subscribe('child_process', (message) => {
    const child = (message as { process: ChildProcess }).process;
    const file = () => path.join(exchange, 'children', String(child.pid));
    child.once('spawn', () => writeFileSync(file(), ''));
    child.once('exit', () => rmSync(file(), { force: true }));
  });
}

export async function run(): Promise<void> {
  trackChildren();
  const print = (...args: unknown[]) => appendFileSync(path.join(exchange, 'output'), `${format(...args)}\n`);
  Object.assign(Mocha.reporters.Base, { consoleLog: print });
  console.log = print;
  const mocha = new Mocha({ timeout: 180_000, forbidOnly: true, forbidPending: true, color: false });
  for (const file of JSON.parse(process.env.CACHEGLASS_TEST_FILES!)) mocha.addFile(file);
  try {
    const { stats } = await new Promise<Mocha.Runner>((resolve) => {
      const runner = mocha.run(() => resolve(runner));
    });
    writeFileSync(path.join(exchange, 'result.json'), JSON.stringify(stats));
  } catch (error) {
    print(error);
    throw error;
  }
}
