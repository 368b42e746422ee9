import type { Command } from 'commander';
import type { RbacRequest, RbacResult } from '../../app/rbac';
import { type Flags, type Format, formatOption, targetCommand } from '../options';
import { print, printJson, remark } from '../output';
import { terminal } from '../terminal';

export function register(program: Command): void {
  targetCommand(program, 'rbac')
    .description('print the least roles for the requests that an operator has sent')
    .option('--user <name>', 'whose unused grants to list, such as system:serviceaccount:NAMESPACE:NAME')
    .addOption(formatOption())
    .action(async (target: string, flags: Flags<RbacRequest>) => {
      const { rbac } = await import('../../app/rbac');
      await printRoles(await rbac({ ...flags, target }, terminal), flags.format);
    });
}

async function printRoles(result: RbacResult, format: Format): Promise<void> {
  if (format === 'json') return printJson(result);
  print((await import('../../app/rbac-text')).rolesText(result));
  result.notes.forEach(remark);
}
