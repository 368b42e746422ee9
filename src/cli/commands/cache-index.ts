import type { Command } from 'commander';
import type { IndexRequest, IndexResult } from '../../app/cache-index';
import { type Flags, formatOption, parseCount, targetCommand } from '../options';
import { print, printJson, remark, table } from '../output';
import { terminal } from '../terminal';

const MEMBERS_IN_ROW = 5;

export function register(program: Command): void {
  targetCommand(program, 'index')
    .description('read an index of a cache')
    .argument('<kind>', 'of the objects in it, such as ConfigMap or cm')
    .argument('[index]', 'the name of a custom index (default: the primary-to-secondary one)')
    .option('--key <key>', 'only this entry, with all its members')
    .option('--reverse', 'list each object with the keys that it is under')
    .option('--source <name>', 'only this event source (default: each one of the kind)')
    .option('--limit <count>', 'print at most this many entries (default: all)', parseCount)
    .addOption(formatOption())
    .action(async (target: string, kind: string, name: string | undefined, flags: Flags<IndexRequest>) => {
      const { index } = await import('../../app/cache-index');
      const members = flags.format === 'text' && flags.key === undefined ? MEMBERS_IN_ROW : undefined;
      const request = { ...flags, target, kind, index: name, members };
      const result = await index(request, terminal);
      if (flags.format === 'json') return printJson(result);
      if (result.entries.length > 0) print(formatIndex(result, request));
      if (result.total === 0)
        remark(`The index ${flags.key === undefined ? 'is empty' : 'has no such key'}.`);
      else if (result.entries.length < result.total) remark(`${result.entries.length} of ${result.total}.`);
    });
}

function formatIndex({ entries }: IndexResult, { index, reverse, key: only }: IndexRequest): string {
  const sides = [
    index === undefined
      ? { one: 'PRIMARY', many: 'PRIMARIES', absent: ' (no such primary)' }
      : { one: 'KEY', many: 'KEYS', absent: '' },
    { one: 'OBJECT', many: 'OBJECTS', absent: ' (not in the cache)' },
  ] as const;
  const [keys, values] = reverse ? [sides[1], sides[0]] : sides;
  const hasSeveral = new Set(entries.map(({ source }) => source)).size > 1;
  const rows = entries.flatMap(({ source, key, count, members, missing, missingMembers }) => {
    const absent = new Set(missingMembers);
    const names = members.map((member) => member + (absent.has(member) ? values.absent : ''));
    if (count > members.length) names.push(`and ${count - members.length} more`);
    const lead = [...(hasSeveral ? [source] : []), (key || '(empty)') + (missing ? keys.absent : '')];
    return only === undefined ? [[...lead, names.join(', ')]] : names.map((name) => [...lead, name]);
  });
  return table([[...(hasSeveral ? ['SOURCE'] : []), keys.one, values.many], ...rows]);
}
