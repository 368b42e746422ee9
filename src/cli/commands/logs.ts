import { type Command, Option } from 'commander';
import { createReadStream } from 'node:fs';
import * as path from 'node:path';
import { messageOf } from '../../model/errors';
import { findingToJson, type FindingsFormat, printFindings } from '../findings';

export function register(program: Command): void {
  program
    .command('logs')
    .description("diagnose an operator's log")
    .argument('<file>', 'the log, or - for standard input')
    .addOption(new Option('--format <format>', 'output format').choices(['text', 'json']).default('text'))
    .action(run);
}

async function run(file: string, { format }: { format: FindingsFormat }): Promise<void> {
  const { caveatsOf, diagnoseLog } = await import('../../rules/engine/log');
  const piped = file === '-';
  const diagnosis = await diagnoseLog(
    piped ? process.stdin : createReadStream(file),
    path.resolve(file),
  ).catch((error: unknown) => {
    throw new Error(`Could not read ${piped ? 'standard input' : file}: ${messageOf(error)}`, {
      cause: error,
    });
  });
  for (const caveat of caveatsOf(diagnosis)) process.stderr.write(`${caveat}\n`);
  const { findings, lines } = diagnosis;
  printFindings(findings, format, {
    findings: findings.map((finding) => {
      const { count, firstTime, lastTime } = finding;
      return { ...findingToJson(finding), count, firstTime, lastTime };
    }),
    lines,
  });
}
