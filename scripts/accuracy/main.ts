// Measures the built command line on real faults. test/accuracy/real/README.md has the method.
import { existsSync } from 'node:fs';
import * as path from 'node:path';
import { Command, Option } from 'commander';
import { readCases, type Sample, SAMPLES } from './cases';
import { formatOutcome, formatTotals, measureCommit, measureLog, type Outcome } from './measure';

const program: Command = new Command('npm run accuracy --')
  .description('say which real faults the command line names; CLI=path chooses another build')
  .argument('<folder>', 'holds a clone at OWNER/NAME for each repository, and logs/ID.log')
  .addOption(new Option('--sample <sample>', 'the cases to run').choices(SAMPLES).default('learn'))
  .action(measure);
program.parse();

function measure(folder: string, { sample }: { sample: Sample }): void {
  const cli = path.resolve(process.env.CLI ?? 'dist/cli.js');
  if (!existsSync(cli)) program.error(`${cli} does not exist. Run npm run build, or set CLI.`);
  if (!existsSync(folder)) program.error(`${folder} does not exist.`);

  const { commits, logs } = readCases(sample);
  const ofCommits = commits.map((fix) => printed(measureCommit(cli, folder, fix)));
  const ofLogs = logs.map((log) => printed(measureLog(cli, folder, log)));
  console.log(`\n${formatTotals('Fix commits', ofCommits)}\n${formatTotals('Logs', ofLogs)}`);
  if ([...ofCommits, ...ofLogs].some(({ failure }) => failure)) process.exitCode = 1;
}

function printed(outcome: Outcome): Outcome {
  console.log(formatOutcome(outcome));
  return outcome;
}
