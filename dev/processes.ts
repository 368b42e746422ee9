import spawn from 'cross-spawn';
import type { ChildProcess } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import * as path from 'node:path';

const running = new Set<Child>();
const folders: string[] = [];
const KEPT_OUTPUT = 4 << 20;

/** A process of ours. It and its children end when we do. */
export class Child {
  /** The end of what it printed, both streams together. */
  output = '';
  readonly exited: Promise<unknown>;
  private readonly child: ChildProcess;

  constructor(program: string, args: string[], options: { cwd?: string; env?: NodeJS.ProcessEnv } = {}) {
    const env = { ...process.env, ...options.env };
    this.child = spawn(program, args, {
      cwd: options.cwd,
      env,
      detached: true,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    const keep = (text: string) => {
      this.output += text;
      if (this.output.length > 2 * KEPT_OUTPUT) this.output = this.output.slice(-KEPT_OUTPUT);
    };
    this.child.stdout!.setEncoding('utf8').on('data', keep);
    this.child.stderr!.setEncoding('utf8').on('data', keep);
    running.add(this);
    this.exited = once(this.child, 'exit')
      .catch((error: Error) => keep(error.message))
      .finally(() => running.delete(this));
  }

  get pid(): number {
    return this.child.pid!;
  }

  get alive(): boolean {
    return running.has(this);
  }

  signal(signal: NodeJS.Signals): void {
    if (!this.alive || !this.child.pid) return;
    try {
      process.kill(process.platform === 'win32' ? this.pid : -this.pid, signal);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
    }
  }

  async stop(signal: NodeJS.Signals = 'SIGKILL'): Promise<void> {
    this.signal(signal);
    await this.exited;
  }
}

/** A folder that is removed when we end. */
export function temporaryFolder(name = 'test'): string {
  const folder = mkdtempSync(path.join(tmpdir(), `cacheglass-${name}-`));
  folders.push(folder);
  return folder;
}

/** Below those that the system hands out, one of which any connection could take before its server has started. */
const PORTS = { from: 20_000, to: 32_768 };
const givenPorts = new Set<number>();

export async function freePort(): Promise<number> {
  const port = randomInt(PORTS.from, PORTS.to);
  if (givenPorts.has(port)) return freePort();
  givenPorts.add(port);
  const server = createServer().listen(port, '127.0.0.1');
  try {
    await once(server, 'listening');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EADDRINUSE') return freePort();
    throw error;
  }
  await new Promise((resolve) => server.close(resolve));
  return port;
}

process.on('exit', () => {
  for (const child of running) child.signal('SIGKILL');
  for (const folder of folders) rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
});
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => process.exit(130));
