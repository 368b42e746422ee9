// The command stays in our process group, so that it keeps the terminal. A second process of ours, the guard, stays
// there too. It ends the run if we are killed, and tells a signal to the group, such as Ctrl-C, from one to us alone.
import { type ChildProcess, fork } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { packageFile } from '../package-files';
import { endProcesses } from './processes';

export const FORWARDED: NodeJS.Signals[] =
  process.platform === 'win32'
    ? ['SIGINT', 'SIGBREAK']
    : ['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP', 'SIGUSR1', 'SIGUSR2'];

/** Long enough for a sender that signals a group's members one by one. */
const DELIVERY_MS = 50;

export class Guard {
  private readonly child: ChildProcess;
  private readonly ended: Promise<unknown>;
  private turn: Promise<unknown>;

  constructor(tag: string) {
    this.child = fork(packageFile('dist', 'launch.js'), ['guard', tag], {
      execArgv: [],
      env: { ...process.env, NODE_OPTIONS: undefined },
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    this.ended = new Promise((resolve) => this.child.once('exit', resolve).on('error', resolve));
    this.turn = this.answer();
  }

  /** From then on it survives signals. */
  async ready(): Promise<void> {
    await this.turn;
  }

  /** Whether it got this signal too, and so the command has. */
  alsoGot(signal: NodeJS.Signals): Promise<boolean> {
    const got = this.turn.then(async () => {
      if (this.child.connected) this.child.send(signal);
      return (await this.answer()) === true;
    });
    this.turn = got;
    return got;
  }

  async dismiss(): Promise<void> {
    this.child.kill('SIGKILL');
    await this.ended;
  }

  private answer(): Promise<unknown> {
    return Promise.race([new Promise((resolve) => this.child.once('message', resolve)), this.ended]);
  }
}

/** The guard's own side. */
export function keepGuard(tag: string): void {
  const unasked: NodeJS.Signals[] = [];
  const tell = (answer: boolean) => process.connected && process.send!(answer);
  for (const signal of FORWARDED) process.on(signal, () => unasked.push(signal));
  process.on('message', (signal: NodeJS.Signals) => {
    void sleep(DELIVERY_MS).then(() => {
      const at = unasked.indexOf(signal);
      if (at >= 0) unasked.splice(at, 1);
      tell(at >= 0);
    });
  });
  process.on('disconnect', () => void endProcesses(tag, false));
  tell(true);
}
