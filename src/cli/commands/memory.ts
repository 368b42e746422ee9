import type { Command } from 'commander';
import type { MemoryRequest, MemoryResult } from '../../app/memory';
import { count, describeBytes, grouped } from '../../model/counts';
import { fieldName, shortName } from '../../model/operator/entry-wording';
import { innermost, shareOf } from '../../model/operator/weight';
import { type Flags, formatOption, targetCommand } from '../options';
import { print, printJson, remark, table } from '../output';
import { terminal } from '../terminal';

type Cache = MemoryResult['caches'][number];

export function register(program: Command): void {
  targetCommand(program, 'memory')
    .description('show what the caches weigh')
    .argument('[kind]', 'only its caches, by namespace and by field')
    .option('--source <name>', 'only this event source, likewise')
    .addOption(formatOption())
    .action(async (target: string, kind: string | undefined, flags: Flags<MemoryRequest>) => {
      const result = await (await import('../../app/memory')).memory({ ...flags, target, kind }, terminal);
      if (flags.format === 'json') return printJson(result);
      print(formatMemory(result, (kind ?? flags.source) !== undefined));
      result.notes.forEach(remark);
    });
}

function formatMemory({ bytes, caches }: MemoryResult, inDetail: boolean): string {
  const rows = caches.map((cache) => [
    cache.source.split('/').map(shortName).join('/'),
    cache.kind,
    grouped(cache.objects),
    cache.bytes === undefined ? undefined : describeBytes(cache.bytes),
    heaviest(
      cache,
      cache.namespaces?.filter(({ namespace }) => namespace).map((each) => [each.namespace, each.bytes]),
    ),
    heaviest(
      cache,
      innermost(cache).map((each) => [fieldName(each.path), each.bytes]),
    ),
  ]);
  const heading = ['SOURCE', 'KIND', 'OBJECTS', 'SIZE', 'HEAVIEST NAMESPACE', 'HEAVIEST FIELD'];
  const columns = caches.some(({ fields }) => fields) ? heading.length : 4;
  return [
    table([heading, ...rows].map((row) => row.slice(0, columns))),
    ...(inDetail ? caches.flatMap(formatParts) : []),
    `About ${describeBytes(bytes)} in ${count(caches.length, 'cache')}, measured as JSON.`,
  ].join('\n\n');
}

function formatParts(cache: Cache): string[] {
  const { source, namespaces = [], fields = [] } = cache;
  const sized = (bytes: number): string[] => [describeBytes(bytes), shareOf(cache, bytes)];
  const byNamespace = namespaces.map((each) => [
    each.namespace || undefined,
    grouped(each.objects),
    ...sized(each.bytes),
  ]);
  const byField = fields.map((each) => [fieldName(each.path), ...sized(each.bytes)]);
  if (byNamespace.length + byField.length === 0) return [];
  return [
    `${source}\n${table([['NAMESPACE', 'OBJECTS', 'SIZE', 'SHARE'], ...byNamespace], '  ')}`,
    table([['FIELD', 'SIZE', 'SHARE'], ...byField], '  '),
  ];
}

function heaviest(cache: Cache, [first]: [name: string, bytes: number][] = []): string | undefined {
  return first && `${first[0]} (${shareOf(cache, first[1])})`;
}
