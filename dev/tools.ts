// Finding, running and caching the programs that the build, the demo and the tests need.
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { homedir } from 'node:os';
import * as path from 'node:path';

/** Downloads and build products that outlive a checkout. It is safe to delete. */
export const cacheDir = process.env.CACHEGLASS_CACHE ?? path.join(homedir(), '.cache', 'cacheglass');

export function findProgram(
  name: string,
  folders = (process.env.PATH ?? '').split(path.delimiter),
): string | undefined {
  const names = process.platform === 'win32' ? [`${name}.exe`, `${name}.cmd`] : [name];
  return folders
    .flatMap((folder) => names.map((file) => path.join(folder, file)))
    .find((file) => fs.existsSync(file));
}

/** Runs a program to its end and gives its output. A failure carries everything that it printed. */
export function run(
  program: string,
  args: string[],
  options: { cwd?: string; env?: NodeJS.ProcessEnv } = {},
): Promise<string> {
  const shell = program.endsWith('.cmd');
  const quote = (text: string) => (shell ? `"${text}"` : text);
  return new Promise((resolve, reject) => {
    execFile(
      quote(program),
      args.map(quote),
      { cwd: options.cwd, env: { ...process.env, ...options.env }, maxBuffer: 64 << 20, shell },
      (error, stdout) => (error ? reject(new Error(`${error.message}\n${stdout}`)) : resolve(stdout)),
    );
  });
}

/** Maven 3.8 does not lock its repository, so two runs that download the same file break each other. */
let lastMaven: Promise<unknown> = Promise.resolve();

export function maven(cwd: string, args: string[], env: NodeJS.ProcessEnv = {}): Promise<string> {
  const mvn = findProgram('mvn');
  if (!mvn)
    throw new Error(
      'Maven was not found. Install JDK 17 or later and Maven 3.8 or later, and put mvn on PATH.',
    );
  const MAVEN_OPTS = `-XX:TieredStopAtLevel=1 ${process.env.MAVEN_OPTS ?? ''}`;
  const result = lastMaven.then(() =>
    run(mvn, ['--batch-mode', '--quiet', ...args], { cwd, env: { MAVEN_OPTS, ...env } }),
  );
  lastMaven = result.catch(() => undefined);
  return result;
}

/** Installs conda-forge packages under the cache, once. Undefined when there is no conda client. */
export async function installFromCondaForge(name: string, packages: string[]): Promise<string | undefined> {
  const prefix = path.join(cacheDir, name);
  const done = path.join(prefix, '.complete');
  if (fs.existsSync(done)) return prefix;
  const client = findProgram('micromamba') ?? findProgram('mamba') ?? findProgram('conda');
  if (!client) return undefined;
  console.log(`Installing ${packages.join(', ')} from conda-forge into ${prefix}…`);
  fs.rmSync(prefix, { recursive: true, force: true });
  await run(client, [
    'create',
    '-y',
    '-q',
    '-p',
    prefix,
    '--override-channels',
    '-c',
    'conda-forge',
    ...packages,
  ]);
  fs.writeFileSync(done, '');
  return prefix;
}

/** The file itself, or every file below the folder, sorted. */
export function filesUnder(root: string): string[] {
  if (!fs.statSync(root).isDirectory()) return [root];
  return fs
    .readdirSync(root)
    .sort()
    .flatMap((name) => filesUnder(path.join(root, name)));
}

export function fingerprint(roots: string[], ...extras: string[]): string {
  const hash = createHash('sha256').update(extras.join('\0'));
  for (const root of roots) {
    for (const file of filesUnder(root)) hash.update(path.relative(root, file)).update(fs.readFileSync(file));
  }
  return hash.digest('hex').slice(0, 16);
}

/** Makes a cache folder if it is absent. It appears whole or not at all. */
export async function publish(folder: string, fill: (draft: string) => unknown): Promise<string> {
  if (fs.existsSync(folder)) return folder;
  fs.mkdirSync(path.dirname(folder), { recursive: true });
  const draft = fs.mkdtempSync(`${folder}.draft-`);
  try {
    await fill(draft);
    if (!fs.existsSync(folder)) fs.renameSync(draft, folder);
  } finally {
    fs.rmSync(draft, { recursive: true, force: true });
  }
  return folder;
}
