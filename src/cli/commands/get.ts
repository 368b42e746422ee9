import type { Command } from 'commander';
import type { ListRequest, ListResult, ObjectResult } from '../../app/get';
import { groupsOf } from '../../model/groups';
import type { ObjectSummary } from '../../protocol/objects';
import { type Flags, type Format, formatOption, parseCount, targetCommand } from '../options';
import { exitCodes, print, printJson, remark, table } from '../output';
import { terminal } from '../terminal';

export function register(program: Command): void {
  targetCommand(program, 'get')
    .description("read an operator's cache")
    .argument('<kind>', 'such as ConfigMap, configmaps or cm')
    .argument('[name]', 'of one object, or namespace/name')
    .option('-n, --namespace <namespace>', 'only this namespace (default: all)')
    .option('-l, --selector <selector>', 'a label selector, as for kubectl')
    .option('--source <name>', 'only this event source (default: each one of the kind)')
    .option('--limit <count>', 'print at most this many (default: all)', parseCount)
    .option('--temporary', 'read the temporary cache instead of the store')
    .addOption(formatOption())
    .action(async (target: string, kind: string, name: string | undefined, flags: Flags<ListRequest>) => {
      const { getObject, listObjects } = await import('../../app/get');
      const request = { ...flags, target, kind };
      if (name !== undefined)
        return printObject(await getObject({ ...request, name }, terminal), flags.format);
      const list = await listObjects(request, terminal);
      if (flags.format === 'json') return printJson(list);
      if (list.items.length > 0) print(formatObjects(list));
      if (list.total === 0) remark('The cache holds no such object.');
      else if (list.items.length < list.total) remark(`${list.items.length} of ${list.total}.`);
    });
}

/** An object has one row, however many sources cache it, unless they hold different versions. */
export function formatObjects({ items }: ListResult): string {
  const sourceCount = new Set(items.map(({ source }) => source)).size;
  const copies = groupsOf(items, ({ key, resourceVersion, primary }) =>
    JSON.stringify([key, resourceVersion, primary]),
  );
  const sourcesOf = (same: ObjectSummary[]): string =>
    same.length === sourceCount ? `all ${sourceCount}` : same.map(({ source }) => source).join(', ');
  const rows = copies
    .sort(([a], [b]) => Number(a.key > b.key) - Number(a.key < b.key))
    .map((same) => [same[0].namespace, same[0].name, same[0].resourceVersion, sourcesOf(same)]);
  const columns = sourceCount > 1 ? 4 : 3;
  return table([['NAMESPACE', 'NAME', 'VERSION', 'SOURCES'], ...rows].map((row) => row.slice(0, columns)));
}

async function printObject({ object, notes }: ObjectResult, format: Format): Promise<void> {
  notes.forEach(remark);
  if (object === undefined) process.exitCode = exitCodes.faulty;
  else if (format === 'json') printJson(object);
  else print((await import('yaml')).stringify(object).trimEnd());
}
