import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import * as path from 'node:path';
import { type Build, type Flag, readGoFlags } from './arguments';
import { PROBE_FOLDER, PROBE_PATH, RUNTIME } from './probe-sources';

/** The flags that decide which packages are compiled, and how. */
const COMPILING = /^(race|msan|asan|trimpath|tags|gcflags|asmflags|toolexec|coverpkg|covermode|mod|modfile)$/;
const SETTINGS = ['GOMOD', 'GOWORK', 'GOMODCACHE', 'GOFLAGS', 'GOVERSION', 'GOOS', 'GOARCH'] as const;

interface ListedPackage {
  Dir?: string;
  Module?: { Version?: string; GoVersion?: string; Main?: boolean; Replace?: { Version?: string } };
}

/** What the Go tool says about a build that has controller-runtime's manager within reach. */
export interface GoProject {
  settings: Record<(typeof SETTINGS)[number], string>;
  /** Runs Go where the build runs. A failure carries what it printed. */
  go: (args: string[], env?: Record<string, string>) => Promise<string>;
  /** With these, another command compiles the same packages in the same way, and writes nothing. */
  flags: string[];
  /** The value that counts, from the command line or GOFLAGS. */
  flag: (name: string) => string | undefined;
  runtime: { folder: string; required: string; version: string; goVersion: string };
  /** What the import paths of the project's own copy of the probe start with, and whether that has ctrlprobe. */
  ownProbe?: { prefix: string; hasAdapter: boolean };
}

export async function readProject(build: Build): Promise<GoProject | undefined> {
  const go: GoProject['go'] = (args, env) =>
    new Promise((resolve, reject) => {
      const all = [...(build.folder ? ['-C', build.folder] : []), ...args];
      execFile(
        'go',
        all,
        { env: { ...process.env, ...env }, maxBuffer: 64 << 20 },
        (error, stdout, stderr) =>
          error ? reject(new Error(stderr.trim() || error.message)) : resolve(stdout),
      );
    });
  // What is wrong with the project or the command is for the real build to say.
  const ask = (args: string[]) => go(args).catch(() => '');

  const settings = JSON.parse((await ask(['env', '-json', ...SETTINGS])) || '{}') as GoProject['settings'];
  const inModule = settings.GOMOD?.endsWith('go.mod');
  if (!inModule && !workFileOf(settings)) return undefined;
  const given: Flag[] = [...readGoFlags(settings.GOFLAGS), ...build.flags];
  const flag = (name: string) => given.findLast((each) => each.name === name)?.value;
  const flags = [
    ...build.flags.filter(({ name }) => COMPILING.test(name)).flatMap(({ words }) => words),
    ...(flag('mod') === 'mod' ? ['-mod=readonly'] : []),
  ];

  const wanted = [`${RUNTIME}/pkg/manager`, `${PROBE_PATH}/probe`, `${PROBE_PATH}/ctrlprobe`];
  const [listed, modules] = await Promise.all([
    ask(['list', ...flags, '-e', '-find', '-json=Dir,Module', ...wanted]),
    ask(['list', ...flags, '-m', '-json=Dir,Path']),
  ]);
  const [manager, probe, adapter] = readObjects<ListedPackage>(listed);
  if (!manager?.Dir || !manager.Module) return undefined;
  const { Version = '', Replace, GoVersion = '1.22', Main } = manager.Module;
  if (Main) throw new Error('controller-runtime itself is a main module of this build.');

  const copies = readObjects<{ Dir: string; Path: string }>(modules)
    .filter(({ Dir }) => existsSync(path.join(Dir, PROBE_FOLDER, 'probe')))
    .map(({ Dir, Path }) => ({
      prefix: `${Path}/${PROBE_FOLDER}`,
      hasAdapter: existsSync(path.join(Dir, PROBE_FOLDER, 'ctrlprobe')),
    }));
  return {
    settings,
    go,
    flags,
    flag,
    runtime: {
      folder: path.resolve(manager.Dir, '..', '..'),
      required: Version,
      version: Replace?.Version || Version,
      goVersion: GoVersion,
    },
    ownProbe: probe?.Dir ? { prefix: PROBE_PATH, hasAdapter: !!adapter?.Dir } : copies[0],
  };
}

export function workFileOf({ GOWORK }: GoProject['settings']): string | undefined {
  return GOWORK && GOWORK !== 'off' ? GOWORK : undefined;
}

/** `go list -json` prints one object after another. */
function readObjects<T>(output: string): T[] {
  return JSON.parse(`[${output.replace(/\}\s*\n\{/g, '},{')}]`) as T[];
}
