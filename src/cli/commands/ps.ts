import type { Command } from 'commander';
import { type Format, formatOption } from '../options';
import { print, printJson, table } from '../output';

export function register(program: Command): void {
  program
    .command('ps')
    .description('list local operators, with a probe or without one')
    .addOption(formatOption())
    .action(async ({ format }: { format: Format }) => {
      const result = await (await import('../../app/ps')).ps();
      if (format === 'json') return printJson(result);
      if (result.operators.length === 0)
        return print('No operator is running here. Start one with -javaagent:"$(cacheglass agent-path)".');
      const rows = result.operators.map(({ pid, name, url, cwd }) => [
        pid,
        name,
        url ?? 'none; using the pid loads it',
        cwd,
      ]);
      print(table([['PID', 'NAME', 'PROBE', 'FOLDER'], ...rows]));
    });
}
