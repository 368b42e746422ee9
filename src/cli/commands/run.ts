import type { Command } from 'commander';
import { type Exit, run } from '../../app/run';
import type { FlightReport, RecordedRunRequest } from '../../app/run-recorded';
import { exitCodeOf } from '../findings';
import { projectOption } from '../options';
import { exitCodes, remark } from '../output';

/** The others would make this process dump core, or mean something else to Node. */
const RAISED: (NodeJS.Signals | undefined)[] = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGKILL'];

type RunFlags = Omit<RecordedRunRequest, 'command'> & { failOnFindings?: boolean };

export function register(program: Command): void {
  program
    .enablePositionalOptions()
    .command('run')
    .description('run a command, such as "make run" or "mvn test", with the probes in place')
    .usage('[options] -- <command...>')
    .argument('<command...>', 'the program and its arguments')
    .option('--record <folder>', 'leave a recording of each operator there, and print what was found')
    .option(
      '--fail-on-findings',
      'exit with 1 on an error or a warning, and with 2 if an operator went unchecked',
    )
    .option('--messages', 'record error messages too, with known secrets masked')
    .option(
      '--bodies',
      "record object bodies and error messages too, with Secrets' data and known secrets masked",
    )
    .addOption(projectOption())
    .passThroughOptions()
    .action(async (command: string[], flags: RunFlags) => {
      if (flags.record === '') throw new Error('--record needs a folder.');
      if (flags.record === undefined && !flags.failOnFindings) {
        const [idle] = Object.keys(flags);
        if (idle) throw new Error(`--${idle} needs --record or --fail-on-findings.`);
        return endAs(await run(command));
      }
      const { exit, reports } = await (
        await import('../../app/run-recorded')
      ).runRecorded({ ...flags, command });
      if (!exit.problem) remark((await import('../flights')).formatFlights(reports, exit.code !== 0));
      endAs(flags.failOnFindings && exit.code === 0 ? { code: codeOf(reports) } : exit);
    });
}

function codeOf(reports: FlightReport[]): number {
  const isWhole =
    reports.every(({ problem }) => !problem) &&
    reports.some(({ diagnosis }) => diagnosis?.nothingChecked === false);
  return (
    exitCodeOf(reports.flatMap(({ diagnosis }) => diagnosis?.findings ?? [])) ||
    (isWhole ? 0 : exitCodes.couldNotRun)
  );
}

/** A shell stops its script only if the command died of the interrupt, so a signal is passed on as one. */
function endAs({ code, signal, problem }: Exit): void {
  if (problem) remark(`cacheglass: ${problem}`);
  process.exitCode = code;
  if (RAISED.includes(signal)) process.once('exit', () => process.kill(process.pid, signal));
}
