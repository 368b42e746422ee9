// The processes of a run are known by the tag in their environment, which they keep when their parent ends.
import { execFile } from 'node:child_process';
import { readdir, readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { isUnder } from './tag';

const GRACE_MS = 10_000;
const POLL_MS = 50;

interface ProcessRow {
  pid: number;
  parent: number;
  group: number;
  tag?: string;
}

/** As a terminal does: to the processes of the run that are in this process group. */
export async function signalForeground(tag: string, signal: NodeJS.Signals): Promise<void> {
  const table = await processTable();
  const group = table.find(({ pid }) => pid === process.pid)?.group;
  for (const row of within(table, tag)) if (row.group === group) send(row.pid, signal);
}

/**
 * Asks what is left of a run to end, and then ends it. Those that were `interrupted` get time first, because
 * controller-runtime takes a second signal as an order to skip its shutdown.
 */
export async function endProcesses(tag: string, interrupted: boolean): Promise<void> {
  let left: ProcessRow[] = [];
  const look = async () => (left = within(await processTable(), tag, left)).length > 0;
  for (const signal of [...(interrupted ? [undefined] : []), 'SIGTERM', 'SIGKILL'] as const) {
    const told = new Set<number>();
    for (const deadline = Date.now() + GRACE_MS; Date.now() < deadline; await sleep(POLL_MS)) {
      if (!(await look())) return;
      for (const { pid } of left) {
        if (signal && !told.has(pid)) send(pid, signal);
        told.add(pid);
      }
    }
  }
}

/** Those with the tag or `known` from the last look, and their descendants, which may have dropped the tag. */
function within(table: ProcessRow[], tag: string, known: ProcessRow[] = []): ProcessRow[] {
  const found = new Set(
    table.filter((row) => isUnder(row.tag, tag) || known.some(({ pid }) => pid === row.pid)),
  );
  for (const { pid } of found) for (const row of table) if (row.parent === pid) found.add(row);
  return [...found];
}

function send(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has just ended, or has become another user's.
  }
}

/** Without zombies. Windows does not show a process's environment. */
async function processTable(): Promise<ProcessRow[]> {
  if (process.platform === 'win32') return [];
  if (process.platform !== 'linux') {
    const columns = ['-A', '-E', '-ww', '-o', 'pid=,ppid=,pgid=,state=,command='];
    return readPs((await promisify(execFile)('/bin/ps', columns, { maxBuffer: 256 << 20 })).stdout);
  }
  const rows: ProcessRow[] = [];
  for (const pid of (await readdir('/proc')).filter((name) => /^\d+$/.test(name))) {
    const read = (name: string) => readFile(`/proc/${pid}/${name}`, 'utf8').catch(() => '');
    const [stat, environment] = await Promise.all([read('stat'), read('environ')]);
    const [, state, parent, group] = /.*\) (\S) (\d+) (\d+)/s.exec(stat) ?? [];
    const tag = /(?:^|\0)CACHEGLASS_TAG=([^\0]*)/.exec(environment)?.[1];
    if (state && state !== 'Z') rows.push({ pid: +pid, parent: Number(parent), group: Number(group), tag });
  }
  return rows;
}

/** `ps -E` prints the environment after the arguments. */
export function readPs(output: string): ProcessRow[] {
  return [...output.matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z\s]\S* +(.*)$/gm)].map(
    ([, pid, parent, group, command]) => ({
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      tag: /.* CACHEGLASS_TAG=(\S*)/.exec(command!)?.[1],
    }),
  );
}
