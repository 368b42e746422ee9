import type { ProcessFacts, ProcessTable } from './process-facts';
import { run } from './run';

/** Asks `ps` and `lsof`, in options that their BSD and Linux versions share. */
export const macosProcesses: ProcessTable = {
  async jvms() {
    const { stdout } = await run('ps', ['-A', '-ww', '-o', 'pid=', '-o', 'comm=']);
    const pids = [...stdout.matchAll(/^\s*(\d+) +(?:.*\/)?java$/gm)].map((match) => Number(match[1]));
    return (await Promise.all(pids.map(inspect))).filter((facts) => facts !== undefined);
  },
  inspect,
};

async function inspect(pid: number): Promise<ProcessFacts | undefined> {
  const [ps, lsof] = await Promise.all([
    run('ps', ['-ww', '-p', String(pid), '-o', 'uid=', '-o', 'state=', '-o', 'args=']),
    run('lsof', ['-n', '-P', '-p', String(pid), '-Ffn']),
  ]);
  const [, uid, state = '', command = ''] = /^\s*(\d+)\s+(\S+)\s+(.*)/s.exec(ps.stdout) ?? [];
  if (!uid || state.startsWith('Z')) return undefined;
  const files = [...lsof.stdout.matchAll(/^f(.*)\nn(.*)$/gm)].map(([, use, file = '']) => ({ use, file }));
  return {
    pid,
    executable: files.find(({ use }) => use === 'txt')?.file,
    args: splitCommand(command.trim()),
    jvmLibrary: files.find(({ file }) => /\/libjvm\.(dylib|so)$/.test(file))?.file,
    cwd: files.find(({ use }) => use === 'cwd')?.file,
    openFiles: files.map(({ file }) => file),
    environment: {},
    apart: Number(uid) === process.getuid?.() ? undefined : 'user',
    suspended: state.startsWith('T'),
  };
}

/** `ps` joins arguments with spaces. A word that goes on with a path, as in `/My Work/a.jar`, is joined back. */
export function splitCommand(command: string): string[] {
  const args: string[] = [];
  for (const word of command.split(' ')) {
    if (args.at(-1)?.includes('/') && /^[^-@/.].*\//.test(word)) args.push(`${args.pop()} ${word}`);
    else args.push(word);
  }
  return args;
}
