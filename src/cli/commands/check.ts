import { type Command, Option } from 'commander';
import { displayPath, exitCodeOf, formatPlace, printFindings } from '../findings';
import { printJson, remark } from '../output';

interface Options {
  format: 'text' | 'json' | 'sarif';
}

export function register(program: Command): void {
  program
    .command('check')
    .description('diagnose Java and Go source, and Maven and Gradle builds')
    .argument('[paths...]', 'files and folders to report on; the rest of their project is read too', ['.'])
    .addOption(
      new Option('--format <format>', 'what to print').choices(['text', 'json', 'sarif']).default('text'),
    )
    .action(check);
}

async function check(paths: string[], { format }: Options): Promise<void> {
  const { checkPaths } = await import('../../check/paths');
  const { findings, skipped, configProblems, controllers } = await checkPaths(paths);
  if (configProblems.length > 0)
    throw new Error(
      configProblems.map(({ location, message }) => `${formatPlace(location)}: ${message}`).join('\n'),
    );

  for (const { file, reason } of skipped) remark(`Skipped ${displayPath(file)}. ${reason}`);
  if (format === 'text' && controllers === 0 && findings.length === 0)
    remark(`No JOSDK or controller-runtime controller was found in ${paths.join(', ')}.`);

  if (format === 'sarif') {
    const { toSarif } = await import('../sarif');
    printJson(toSarif(findings, skipped));
    process.exitCode = exitCodeOf(findings);
  } else {
    const named = skipped.map(({ file, reason }) => ({ file: displayPath(file), reason }));
    printFindings(findings, format, named.length > 0 ? { skipped: named } : {});
  }
}
