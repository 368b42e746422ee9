import { allItems } from '../../../live/paging';
import { parseKey } from '../../../model/keys';
import type { IndexEntry } from '../../../protocol/objects';
import { MAX_LIMIT } from '../../../protocol/constants';
import type { Controller, IndexInfo, Source } from '../../../protocol/state';
import type { Place } from '../../core/place';
import { grouped } from '../../core/text';
import { dim, doubtful, plain } from '../../tree/icons';
import { moreRow, note, PAGE_SIZE, type Row } from '../../tree/row';
import { isFiltering, keysWithLabels, partOf } from './filtering';
import { objectRow } from './objects';
import { pagedRows, type Scope } from './scope';

/** How many members an entry names in its description. */
const PREVIEW = 2;

/** One index, read from one side. */
interface Side {
  source: Source;
  index: IndexInfo;
  by: 'value' | 'object';
  keyRow: (key: string, missing: boolean) => Row | Promise<Row>;
  memberRow: (key: string, missing: boolean, entry: string) => Row | Promise<Row>;
}

export async function indexRows(
  scope: Scope,
  source: Source,
  controller: Controller | undefined,
  place: Place,
): Promise<Row[]> {
  const asObject = (key: string, missing: boolean, primary?: string): Row => {
    const row = objectRow(scope, source, { ...place, primary }, key);
    return missing
      ? { ...row, essential: 'not in the cache', description: 'not in the cache', icon: dim('symbol-object') }
      : row;
  };
  const asPrimary = (key: string, missing: boolean): Promise<Row> =>
    primaryKeyRow(scope, controller, place, key, missing);
  const asValue = (key: string): Row => ({ id: key, label: key || '(empty)', icon: { name: 'key' }, place });
  const heading = (label: string, icon: string, tooltip: string, side: Side): Promise<Row> =>
    indexRow(scope, { id: label, label, tooltip, icon: { name: icon }, place }, side);

  const rows = source.indexes.flatMap((index) => {
    // The built-in index is by namespace, as "Objects" already is.
    if (index.kind === 'builtin') return [];
    const common = { source, index, by: 'value' } as const;
    if (index.kind !== 'primary') {
      return heading(
        `Index: ${index.name}`,
        'list-tree',
        'The keys that this indexer gave, and their objects',
        {
          ...common,
          keyRow: asValue,
          memberRow: (key, missing) => asObject(key, missing),
        },
      );
    }
    const forward = heading(
      'Primary → secondary',
      'arrow-right',
      'The objects that the mapper gave to each primary',
      {
        ...common,
        keyRow: asPrimary,
        memberRow: asObject,
      },
    );
    if (index.status !== 'used') return forward;
    return [
      forward,
      heading('Secondary → primary', 'arrow-left', 'The primaries that the mapper gave each object to', {
        ...common,
        by: 'object',
        keyRow: asObject,
        memberRow: asPrimary,
      }),
    ];
  });
  return Promise.all(rows);
}

async function indexRow(scope: Scope, row: Row, side: Side): Promise<Row> {
  const { source, index, by } = side;
  if (index.status !== 'used') {
    const [description, tooltip] =
      index.status === 'notUsed'
        ? ['not used', 'The framework keeps no such index for this source, so lookups do not go through it.']
        : ['unavailable', 'The probe could not read this index.'];
    return { ...row, essential: description, description, tooltip, icon: dim('circle-slash') };
  }
  const query = {
    source: source.id,
    index: index.name,
    by,
    members: PREVIEW,
    contains: scope.filter.contains,
  };
  const read = () => scope.reader.read('index', { ...query, members: 0, limit: 0 });
  const labelled = scope.filter.labelSelector ? labelledEntries(scope, side) : undefined;
  const matching = isFiltering(scope)
    ? await (labelled?.then(({ length }) => length) ?? read().then(({ total }) => total)).catch(
        () => undefined,
      )
    : undefined;
  const size = by === 'value' && index.size;
  return {
    ...row,
    description:
      index.size === 0
        ? 'empty'
        : size
          ? isFiltering(scope)
            ? partOf(matching, size)
            : grouped(size)
          : undefined,
    children: async (pages) => {
      if (!labelled) return pagedRows(scope, 'index', query, pages, (entry) => entryRow(scope, side, entry));
      const entries = await labelled;
      const rows = await Promise.all(
        entries.slice(0, pages * PAGE_SIZE).map((entry) => entryRow(scope, side, entry)),
      );
      if (rows.length === 0) return [note('Nothing matches the filter')];
      return rows.length < entries.length ? [...rows, moreRow(entries.length - rows.length)] : rows;
    },
  };
}

/** An index knows no labels, so its entries are cut down here to the objects that have them. */
async function labelledEntries(scope: Scope, { source, index, by }: Side): Promise<IndexEntry[]> {
  const query = {
    source: source.id,
    index: index.name,
    by,
    members: MAX_LIMIT,
    contains: scope.filter.contains,
  };
  const [keys, entries] = await Promise.all([
    keysWithLabels(scope, source),
    allItems(scope.reader, 'index', query),
  ]);
  if (by === 'object') return entries.filter(({ key }) => keys?.has(key));
  return entries.flatMap((entry) => {
    const members = entry.members.filter((key) => keys?.has(key));
    return members.length > 0 ? { ...entry, members, count: members.length } : [];
  });
}

async function entryRow(scope: Scope, side: Side, entry: IndexEntry): Promise<Row> {
  const row = await side.keyRow(entry.key, entry.missing === true);
  const named = entry.members.slice(0, PREVIEW);
  const others = entry.count - named.length;
  const preview = named.join(', ') + (others > 0 ? ` and ${grouped(others)} more` : '');
  return {
    ...row,
    description:
      row.description ||
      (entry.missingMembers?.length && side.by === 'object' ? `${preview} (no such primary)` : preview),
    action: undefined,
    children: (pages) => memberRows(scope, side, entry, pages),
  };
}

async function memberRows(
  scope: Scope,
  { source, index, by, memberRow }: Side,
  listed: IndexEntry,
  pages: number,
): Promise<Row[]> {
  const { key } = listed;
  const members = Math.min(pages * PAGE_SIZE, MAX_LIMIT);
  const [entry] = scope.filter.labelSelector
    ? [{ ...listed, members: listed.members.slice(0, members) }]
    : (await scope.reader.read('index', { source: source.id, index: index.name, by, key, members })).items;
  if (!entry) return [note('Empty')];
  const missing = new Set(entry.missingMembers);
  const rows = await Promise.all(
    entry.members.map(async (member) => memberRow(member, missing.has(member), key)),
  );
  const left = entry.count - rows.length;
  if (left <= 0) return rows;
  return [...rows, members < MAX_LIMIT ? moreRow(left) : note(`${grouped(left)} more are not shown`)];
}

async function primaryKeyRow(
  scope: Scope,
  controller: Controller | undefined,
  place: Place,
  key: string,
  missing: boolean,
): Promise<Row> {
  const primaries = controller?.inputs.find(({ role }) => role === 'primary')?.source;
  const row: Row = { id: key, label: key, icon: plain('symbol-class'), place };
  if (!missing) {
    if (!primaries) return row;
    const own: Place = { ...place, primary: key, source: primaries, key };
    return {
      ...row,
      words: ['primary'],
      place: own,
      action: { command: 'cacheglass.showPrimary', argument: own },
    };
  }
  const { namespace, name } = parseKey(key);
  const namespaced = controller?.type?.namespaced;
  // Objects that outlive their primary are ordinary. A key of the wrong shape can never have one.
  if (!primaries || namespaced === undefined || namespaced === (namespace !== undefined))
    return {
      ...row,
      essential: 'no such primary',
      description: 'no such primary',
      icon: dim('symbol-class'),
    };
  const namesakes = await scope.reader
    .read('objects', { source: primaries, name, limit: 1 })
    .catch(() => undefined);
  const meant = namesakes?.items[0]?.key;
  const scopeOfKind = `${controller?.type?.kind} is ${namespaced ? 'namespaced' : 'cluster-scoped'}`;
  return {
    ...row,
    essential: 'no such primary',
    description: `no such primary; ${meant ? `did you mean ${meant}?` : scopeOfKind}`,
    tooltip: `The mapper gave objects to "${key}". ${scopeOfKind}, so that primary cannot exist.${meant ? ` Did you mean ${meant}?` : ''}`,
    icon: doubtful('warning'),
  };
}
