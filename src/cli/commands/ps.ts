import type { Command } from 'commander';
import { discover } from '../../live/discovery';
import { type Format, formatOption, print, printJson, table } from '../output';

export function register(program: Command): void {
  program
    .command('ps')
    .description('list local operators, with a probe or without one')
    .addOption(formatOption())
    .action(async ({ format }: { format: Format }) => {
      const [probed, jvms] = await Promise.all([
        discover(),
        (await import('../../live/jvm')).listOperatorJvms(),
      ]);
      const operators = [
        ...probed.map(({ pid, name, url, cwd }) => ({ pid, name, probe: true, url, cwd })),
        ...jvms
          .filter((jvm) => !probed.some(({ pid }) => pid === jvm.pid))
          .map(({ pid, name, cwd }) => ({ pid, name, probe: false, url: null, cwd })),
      ];
      if (format === 'json') return printJson({ operators });
      if (operators.length === 0)
        return print('No operator is running here. Start one with -javaagent:"$(cacheglass agent-path)".');
      print(
        table([
          ['PID', 'NAME', 'PROBE', 'FOLDER'],
          ...operators.map(({ pid, name, url, cwd }) => [
            pid,
            name,
            url ?? 'none; using the pid loads it',
            cwd,
          ]),
        ]),
      );
    });
}
