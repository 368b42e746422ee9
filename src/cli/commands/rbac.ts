import type { Command } from 'commander';
import type { RbacResult } from '../../app/rbac';
import type { RolesRequest } from '../../app/rbac-project';
import { type Flags, type Format, formatOption, targetCommand } from '../options';
import { print, printJson, remark } from '../output';
import { terminal } from '../terminal';

export function register(program: Command): void {
  targetCommand(program, 'rbac', '[target]')
    .description('print the least roles for the requests that an operator has sent, or for its source')
    .option('--project <folder>', "the operator's source, in place of a target")
    .option('--user <name>', 'whose unused grants to list, such as system:serviceaccount:NAMESPACE:NAME')
    .addOption(formatOption())
    .action(async (target: string | undefined, flags: Flags<RolesRequest>) => {
      const { roles } = await import('../../app/rbac-project');
      await printRoles(await roles({ ...flags, target }, terminal), flags.format);
    });
}

async function printRoles(result: RbacResult, format: Format): Promise<void> {
  if (format === 'json') return printJson(result);
  print((await import('../../app/rbac-text')).rolesText(result));
  result.notes.forEach(remark);
}
