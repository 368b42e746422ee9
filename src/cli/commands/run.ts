import type { Command } from 'commander';
import { type Exit, run } from '../../app/run';
import { harmless } from '../output';

/** The others would make this process dump core, or mean something else to Node. */
const RAISED: (NodeJS.Signals | undefined)[] = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGKILL'];

export function register(program: Command): void {
  program
    .enablePositionalOptions()
    .command('run')
    .description('run a command, such as "make run" or "mvn test", with the probes in place')
    .usage('[options] -- <command...>')
    .argument('<command...>', 'the program and its arguments')
    .passThroughOptions()
    .action(async (command: string[]) => endAs((await run(command)).exit));
}

/** A shell stops its script only if the command died of the interrupt, so a signal is passed on as one. */
function endAs({ code, signal, problem }: Exit): void {
  if (problem) process.stderr.write(`cacheglass: ${harmless(problem)}\n`);
  process.exitCode = code;
  if (RAISED.includes(signal)) process.once('exit', () => process.kill(process.pid, signal));
}
