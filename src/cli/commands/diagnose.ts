import type { Command } from 'commander';
import type { DiagnoseRequest } from '../../app/diagnose';
import { type FindingsFormat, printFindings } from '../findings';
import { type Flags, formatOption, parseDuration, projectOption, targetCommand } from '../options';
import { terminal } from '../terminal';

export function register(program: Command): void {
  targetCommand(program, 'diagnose')
    .description('diagnose a running operator or all of a recording')
    .addOption(projectOption())
    .option(
      '--timeout <duration>',
      'how long to wait for the cluster, and then for faults that count only if they last (default: 10s for those)',
      parseDuration,
    )
    .addOption(formatOption('sarif'))
    .action(async (target: string, flags: Flags<DiagnoseRequest, FindingsFormat> & { timeout?: number }) => {
      const { diagnose } = await import('../../app/diagnose');
      await printFindings(
        await diagnose({ ...flags, target, timeoutMs: flags.timeout }, terminal),
        flags.format,
        (await import('../flights')).formatDiagnosis,
      );
    });
}
