import type { Command } from 'commander';
import { printFindings } from '../findings';
import { type Format, formatOption, remark } from '../output';
import { projectOption, targetCommand, type TargetOptions, withTarget } from '../target';

export function register(program: Command): void {
  targetCommand(program, 'diagnose')
    .description('diagnose a running operator or a recording')
    .addOption(projectOption())
    .addOption(formatOption())
    .action(async (target: string, options: TargetOptions & { format: Format; project?: string }) => {
      const { diagnoseOnce, openProject } = await import('../diagnosis');
      const { connectCluster } = await import('../../cluster');
      const project = await openProject(options.project);
      await withTarget(target, options, async (reader, isRecording) => {
        const link = await connectCluster(reader, options);
        const { findings, settled } = await diagnoseOnce(reader, link);
        const notChecked = [
          link.reason && !isRecording && `Caches were not checked against the cluster. ${link.reason}`,
          !settled &&
            'Some checks had not finished after 10 s. Run it again, or attach the editor, which keeps looking.',
        ].filter((note) => typeof note === 'string');
        notChecked.forEach(remark);
        printFindings((await project?.place(findings)) ?? findings, options.format, { notChecked });
      });
    });
}
