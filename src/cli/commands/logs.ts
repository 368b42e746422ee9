import type { Command } from 'commander';
import { type FindingsFormat, printFindings } from '../findings';
import { formatOption, projectOption } from '../options';

export function register(program: Command): void {
  program
    .command('logs')
    .description("diagnose an operator's log")
    .argument('<files...>', 'logs, folders of logs, or - for standard input')
    .addOption(projectOption())
    .addOption(formatOption('sarif'))
    .action(async (files: string[], { project, format }: { project?: string; format: FindingsFormat }) => {
      const { logs } = await import('../../app/logs');
      await printFindings(
        await logs({ files, project }, files.includes('-') ? process.stdin : undefined),
        format,
      );
    });
}
