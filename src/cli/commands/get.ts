import { type Command, InvalidArgumentError } from 'commander';
import { allPages } from '../../live/paging';
import type { Reader } from '../../live/session';
import { namesType } from '../../model/kinds';
import type { ObjectSummary } from '../../protocol/objects';
import { MAX_LIMIT, type Query } from '../../protocol/routes';
import type { Source, State } from '../../protocol/state';
import { type Format, formatOption, print, printJson, remark, table } from '../output';
import { targetCommand, type TargetOptions, withTarget } from '../target';

interface Options extends TargetOptions {
  format: Format;
  namespace?: string;
  selector?: string;
  source?: string;
  limit?: number;
  temporary?: boolean;
}

export function register(program: Command): void {
  targetCommand(program, 'get')
    .description("read an operator's cache")
    .argument('<kind>', 'such as ConfigMap or configmaps')
    .argument('[name]', 'of one object, or namespace/name')
    .option('-n, --namespace <namespace>', 'only this namespace (default: all)')
    .option('-l, --selector <selector>', 'a label selector, as for kubectl')
    .option('--source <name>', 'only this event source (default: each one of the kind)')
    .option('--limit <count>', 'print at most this many (default: all)', parseCount)
    .option('--temporary', 'read the temporary cache instead of the store')
    .addOption(formatOption())
    .action((target: string, kind: string, name: string | undefined, options: Options) =>
      withTarget(target, options, async (reader) => {
        const sources = sourcesOf(await reader.read('state', {}), kind, options.source);
        await (name === undefined
          ? printList(reader, sources, options)
          : printObject(reader, sources, name, options));
      }),
    );
}

function parseCount(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

function sourcesOf({ sources }: State, kind: string, wanted?: string): Source[] {
  const ofKind = sources.filter(({ type }) => namesType(kind, type));
  if (ofKind.length === 0) {
    throw new Error(
      `The operator caches no ${kind}. It caches: ${[...new Set(sources.map(({ type }) => type.kind))].join(', ') || 'nothing'}.`,
    );
  }
  const chosen = ofKind.filter(({ id, name }) => wanted === undefined || wanted === id || wanted === name);
  if (chosen.length === 0)
    throw new Error(
      `No ${kind} source is named ${wanted}. There are: ${ofKind.map(({ id }) => id).join(', ')}.`,
    );
  const unread = chosen.find(({ size }) => size === undefined);
  if (unread && chosen.every(({ size }) => size === undefined)) {
    throw new Error(
      `The probe cannot read the cache of ${unread.id}: ${unread.unavailable?.[0]?.reason ?? 'it has not started'}.`,
    );
  }
  return chosen.filter(({ size }) => size !== undefined);
}

function queryOf(source: Source, options: Options): Query<'objects'> {
  // As in kubectl, a namespace means nothing for a cluster-scoped kind.
  const namespace = source.type.namespaced === false ? undefined : options.namespace;
  return {
    source: source.id,
    layer: options.temporary ? 'temporary' : 'store',
    namespace,
    labelSelector: options.selector,
  };
}

async function printList(reader: Reader, sources: Source[], options: Options): Promise<void> {
  const { limit = Infinity } = options;
  const items: ObjectSummary[] = [];
  let total = 0;
  for (const source of sources) {
    const query = { ...queryOf(source, options), limit: Math.min(limit - items.length, MAX_LIMIT) };
    const first = await reader.read('objects', query);
    total += first.total;
    items.push(...first.items);
    if (first.next === undefined || items.length >= limit) continue;
    for await (const page of allPages(reader, 'objects', { ...query, after: first.next })) {
      if (items.push(...page.slice(0, limit - items.length)) >= limit) break;
    }
  }
  if (options.format === 'json') return printJson({ total, items });
  const sourceColumn = (text: string) => (sources.length > 1 ? [text] : []);
  const rows = items.map(({ namespace, name, resourceVersion, source }) => [
    namespace,
    name,
    resourceVersion,
    ...sourceColumn(source),
  ]);
  if (rows.length > 0) print(table([['NAMESPACE', 'NAME', 'VERSION', ...sourceColumn('SOURCE')], ...rows]));
  if (total === 0) remark('The cache holds no such object.');
  else if (items.length < total) remark(`${items.length} of ${total}.`);
}

async function printObject(reader: Reader, sources: Source[], name: string, options: Options): Promise<void> {
  const matches: ObjectSummary[] = [];
  for (const source of sources) {
    const query = queryOf(source, options);
    const byKey = name.includes('/')
      ? (await reader.read('object', { source: source.id, layer: query.layer, key: name })).summary
      : undefined;
    matches.push(...(byKey ? [byKey] : (await reader.read('objects', { ...query, name })).items));
  }
  const keys = [...new Set(matches.map(({ key }) => key))];
  if (keys.length > 1)
    throw new Error(`There are several: ${keys.slice(0, 10).join(', ')}. Choose one with -n.`);
  const [match] = matches;
  const detail =
    match &&
    (await reader.read('object', {
      source: match.source,
      key: match.key,
      layer: options.temporary ? 'temporary' : 'store',
    }));
  if (!detail?.summary) {
    remark(`The cache holds no ${sources[0]!.type.kind} ${name}. "cacheglass explain" says why.`);
    process.exitCode = 1;
    return;
  }
  if (new Set(matches.map(({ resourceVersion }) => resourceVersion)).size > 1)
    remark(`The sources hold different versions. This one is from ${detail.summary.source}.`);
  if (detail.omitted) remark(`Only the metadata follows. ${detail.omitted}`);
  const object = detail.body ?? { kind: sources[0]!.type.kind, metadata: metadataOf(detail.summary) };
  if (options.format === 'json') printJson(object);
  else print((await import('yaml')).stringify(object).trimEnd());
}

/** Spells a summary as Kubernetes spells metadata. */
function metadataOf(summary: ObjectSummary): object {
  const fields = Object.entries(summary).filter(([name]) => !['source', 'key', 'primary'].includes(name));
  return Object.fromEntries(
    fields.map(([name, value]) => [name === 'owners' ? 'ownerReferences' : name, value]),
  );
}
