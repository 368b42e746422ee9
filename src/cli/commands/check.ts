import type { Command } from 'commander';
import { setFlagsFromString } from 'node:v8';
import { type FindingsFormat, printFindings } from '../findings';
import { formatOption } from '../options';

export function register(program: Command): void {
  program
    .command('check')
    .description('diagnose Java and Go source, and Maven and Gradle builds')
    .argument('[paths...]', 'files and folders to report on; the rest of their project is read too', ['.'])
    .addOption(formatOption('sarif'))
    .action(async (paths: string[], { format }: { format: FindingsFormat }) => {
      tuneForOneRun();
      const { check } = await import('../../app/check');
      await printFindings(await check({ paths }), format);
    });
}

/** A check is over in seconds. Left to inline the evaluator into itself, the compiler takes as long as the work. */
function tuneForOneRun(): void {
  setFlagsFromString('--no-turbo-inlining');
  setFlagsFromString('--always-sparkplug');
}
