// Runs the mocha files named on the command line, or every test/editor/**/*.test.ts, in a real extension host.
//   CACHEGLASS_NO_DOWNLOAD=1        goes straight to code-server, without trying to download desktop VS Code
//   CACHEGLASS_CODE_SERVER=4.99.4   uses that code-server
import '../../dev/hooks';
import { downloadAndUnzipVSCode, runTests } from '@vscode/test-electron';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { cacheDir, filesUnder } from '../../dev/tools';
import { packageFile } from '../../src/package-files';
import { launchBrowser } from '../bed/editor-browser';
import { editorProfile, startCodeServer, workbenchUrl } from '../../dev/editor-server';
import { temporaryFolder } from '../../dev/processes';

const LIMIT_MS = 12 * 60_000;
const exchange = temporaryFolder('host');
const inExchange = (...names: string[]) => path.join(exchange, ...names);
const workspace = inExchange('workspace');
const paths = {
  extensionDevelopmentPath: packageFile(),
  extensionTestsPath: path.join(__dirname, 'entry.cjs'),
};

async function desktopEditor(): Promise<string | undefined> {
  const { CACHEGLASS_NO_DOWNLOAD, CACHEGLASS_CODE_SERVER, DISPLAY, WAYLAND_DISPLAY } = process.env;
  if (CACHEGLASS_NO_DOWNLOAD || CACHEGLASS_CODE_SERVER) return undefined;
  if (process.platform === 'linux' && !DISPLAY && !WAYLAND_DISPLAY) return undefined;
  return downloadAndUnzipVSCode({ cachePath: path.join(cacheDir, 'vscode') }).catch((error: Error) => {
    console.log(`VS Code could not be downloaded (${error.message}), so the tests run in code-server.`);
    return undefined;
  });
}

async function runOnDesktop(vscodeExecutablePath: string, env: NodeJS.ProcessEnv): Promise<void> {
  const launchArgs = [workspace, ...editorProfile().args];
  await runTests({ ...paths, vscodeExecutablePath, launchArgs, extensionTestsEnv: env });
}

async function runInCodeServer(env: NodeJS.ProcessEnv): Promise<void> {
  const [{ url, server }, browser] = await Promise.all([startCodeServer({ env }), launchBrowser()]);
  try {
    const page = await browser.newPage();
    let end!: (reason?: unknown) => void;
    const ended = new Promise((resolve) => (end = resolve));
    page.on('crash', end);
    await page.exposeFunction('codeAutomationLog', () => undefined);
    await page.exposeFunction('codeAutomationExit', end);
    await page.goto(workbenchUrl(url, workspace, paths), { timeout: 120_000 });
    await Promise.race([ended, server.exited]);
    if (!existsSync(inExchange('result.json'))) console.error(server.output.slice(-3000));
  } finally {
    await browser.close();
  }
}

function endChildren(): void {
  for (const pid of readdirSync(inExchange('children')).map(Number)) {
    for (const target of [-pid, pid]) {
      try {
        process.kill(target, 'SIGKILL');
      } catch {
        // It has ended, or it leads no process group.
      }
    }
  }
}

let printed = 0;
function printOutput(): void {
  const output = readFileSync(inExchange('output'));
  process.stdout.write(output.subarray(printed));
  printed = output.length;
}

async function main(): Promise<void> {
  const named = process.argv.slice(2).map((file) => path.resolve(file));
  const files = (named.length > 0 ? named : [__dirname])
    .flatMap(filesUnder)
    .filter((file) => file.endsWith('.test.ts') || named.includes(file));
  for (const name of ['workspace', 'children', 'tmp']) mkdirSync(inExchange(name));
  writeFileSync(inExchange('output'), '');
  process.prependListener('exit', endChildren);
  const env = {
    CACHEGLASS_TEST_EXCHANGE: exchange,
    CACHEGLASS_TEST_FILES: JSON.stringify(files),
    TMPDIR: inExchange('tmp'),
  };
  setInterval(printOutput, 300);
  const desktop = await desktopEditor();
  const overdue = sleep(LIMIT_MS).then(() => Promise.reject(new Error('The tests did not end in time.')));
  await Promise.race([desktop ? runOnDesktop(desktop, env) : runInCodeServer(env), overdue]).finally(
    printOutput,
  );
  // The editor reports success when its host is killed, so only the suite's own result counts.
  if (!existsSync(inExchange('result.json')))
    throw new Error('The extension host ended before the tests did.');
  const { passes, failures } = JSON.parse(readFileSync(inExchange('result.json'), 'utf8'));
  if (failures > 0 || passes === 0) throw new Error(`${passes} passed and ${failures} failed.`);
}

main().then(
  () => process.exit(0),
  (error: Error) => {
    console.error(error.message);
    process.exit(1);
  },
);
