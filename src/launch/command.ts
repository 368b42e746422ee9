import spawn from 'cross-spawn';
import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import type { Environment } from './environment';
import { FORWARDED, Guard } from './guard';
import { endProcesses, signalForeground } from './processes';

export interface Exit {
  /** As a shell gives it: 128 and the number for a signal, 127 for no such program, 126 for one that cannot run. */
  code: number;
  signal?: NodeJS.Signals;
  /** Why it did not start. */
  problem?: string;
}

/** Runs a command on our input and output, with our signals. Resolves when it, and all that it started, have ended. */
export async function runCommand(command: string[], environment: Environment, tag: string): Promise<Exit> {
  const [program = '', ...args] = command;
  const guard = new Guard(tag);
  await guard.ready();
  let child: ChildProcess | undefined;
  let interrupted = false;
  const forwarding: Promise<void>[] = [];
  const forward = async (signal: NodeJS.Signals): Promise<void> => {
    // Windows tells every process of the console.
    const reachedAll = process.platform === 'win32' || (await guard.alsoGot(signal));
    // `go run` and shells ignore the keyboard's signals, and count on their children getting them too.
    const isKeyboard = signal === 'SIGINT' || signal === 'SIGQUIT';
    if (!signal.startsWith('SIGUSR')) interrupted ||= reachedAll || isKeyboard;
    if (reachedAll) return;
    if (isKeyboard) await signalForeground(tag, signal);
    else child?.kill(signal);
  };
  const onSignal = (signal: NodeJS.Signals) => void forwarding.push(forward(signal));
  for (const signal of FORWARDED) process.on(signal, onSignal);
  try {
    child = spawn(program, args, { stdio: 'inherit', env: { ...environment, CACHEGLASS_TAG: tag } });
    const [code, signal] = (await once(child, 'exit')) as [number, NodeJS.Signals | null];
    return signal ? { code: 128 + constants.signals[signal], signal } : { code };
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    return code === 'ENOENT'
      ? { code: 127, problem: `There is no program "${program}".` }
      : { code: 126, problem: `"${program}" cannot be run (${code}).` };
  } finally {
    // A signal that ended the command may reach us a turn later.
    await new Promise(setImmediate);
    await Promise.all(forwarding);
    await endProcesses(tag, interrupted);
    await guard.dismiss();
    for (const signal of FORWARDED) process.off(signal, onSignal);
  }
}
