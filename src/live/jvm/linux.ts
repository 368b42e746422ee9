import { existsSync } from 'node:fs';
import { readdir, readFile, readlink } from 'node:fs/promises';
import type { ProcessFacts, ProcessTable } from './process-facts';

const SIGQUIT_BIT = 1n << 2n;

export const linuxProcesses: ProcessTable = {
  async jvms() {
    const pids = (await readdir('/proc')).filter((name) => /^\d+$/.test(name)).map(Number);
    const found = await Promise.all(
      pids.map(async (pid) =>
        /\/java( \(deleted\))?$/.test(await link(pid, 'exe')) ? inspect(pid) : undefined,
      ),
    );
    return found.filter((facts) => facts !== undefined);
  },
  inspect,
};

async function inspect(pid: number): Promise<ProcessFacts | undefined> {
  const status = await text(pid, 'status');
  const field = (name: string) => new RegExp(`^${name}:\\s*(\\S+)`, 'm').exec(status)?.[1];
  // /proc also answers for the id of a thread, and for a process that has ended but was not yet waited for.
  if (Number(field('Tgid')) !== pid || field('State') === 'Z') return undefined;
  const descriptors = await readdir(`/proc/${pid}/fd`).catch(() => []);
  const variables = (await text(pid, 'environ')).split('\0').map((entry) => entry.split(/=(.*)/s, 2));
  // A JVM started with -Xrs leaves the signal alone, and listens from its start instead.
  const listening = existsSync(`/proc/${pid}/root/tmp/.java_pid${pid}`);
  return {
    pid,
    executable: `/proc/${pid}/exe`,
    args: (await text(pid, 'cmdline')).replace(/\0$/, '').split('\0'),
    jvmLibrary: /^[^/\n]*(\/.*\/libjvm\.so)/m.exec(await text(pid, 'maps'))?.[1],
    cwd: (await link(pid, 'cwd')) || undefined,
    openFiles: await Promise.all(descriptors.map((descriptor) => link(pid, `fd/${descriptor}`))),
    environment: Object.fromEntries(variables) as Record<string, string>,
    apart: Number(field('Uid')) !== process.getuid?.() ? 'user' : await containerOf(pid),
    suspended: /^[Tt]$/.test(field('State') ?? ''),
    quitIsFatal: !listening && (BigInt(`0x${field('SigCgt') ?? 0}`) & SIGQUIT_BIT) === 0n,
  };
}

async function containerOf(pid: number): Promise<'container' | undefined> {
  for (const kind of ['ns/net', 'ns/pid']) {
    const theirs = await link(pid, kind);
    if (theirs && theirs !== (await link(process.pid, kind))) return 'container';
  }
  return undefined;
}

// A process can end, or belong to someone else, at any point. Either way it has nothing to tell.
function text(pid: number, name: string): Promise<string> {
  return readFile(`/proc/${pid}/${name}`, 'utf8').catch(() => '');
}

function link(pid: number, name: string): Promise<string> {
  return readlink(`/proc/${pid}/${name}`).catch(() => '');
}
