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
  const { rolesAsYaml } = await import('../../model/rbac-yaml');
  // As comments, so that the output can still be applied. A name may hold a line break.
  const comments = (await unusedLines(result)).map((line) => `# ${line.replace(/\s/g, ' ')}`);
  print([rolesAsYaml(result.roles, result.name), ...comments].join('\n').trimEnd());
  result.notes.forEach(remark);
}

async function unusedLines({ unused }: RbacResult): Promise<string[]> {
  if (!unused) return [];
  const { describeRule } = await import('../../model/rbac');
  const user = `${unused.user}${unused.inferred ? ' (the only user whose roles fit these requests)' : ''}`;
  if (unused.roles.length === 0) return [`All that is granted to ${user} has been used.`];
  return [
    `Granted to ${user}, and not used so far:`,
    ...unused.roles.flatMap(({ kind, name, namespace, rules, wildcards }) => [
      `  ${kind} ${name}${namespace ? `, in ${namespace}` : ''}`,
      ...rules.map((rule) => `    ${describeRule(rule)}`),
      ...wildcards.map((rule) => `    ${describeRule(rule)}, but for what is above`),
    ]),
  ];
}
