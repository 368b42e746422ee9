import type { Layer, ObjectSummary } from '../../../protocol/objects';
import type { Source } from '../../../protocol/state';
import type { Place } from '../../core/place';
import { dotted, grouped } from '../../core/text';
import { facts, PAGE_SIZE, type Row } from '../../tree/row';
import { countOf } from './filtering';
import { pagedRows, type Scope, withFindings } from './scope';

/** The store, and the temporary cache where the framework has one. */
export async function layerRows(scope: Scope, source: Source, place: Place): Promise<Row[]> {
  const rows: Row[] = [];
  if (source.size !== undefined) {
    rows.push({
      id: 'store',
      label: 'Objects',
      description: (await countOf(scope, 'objects', { source: source.id }, source.size)).text,
      tooltip: 'What this cache holds',
      icon: { name: 'files' },
      place,
      expanded: source.size <= 10,
      children: (pages) => storeRows(scope, source, place, pages),
    });
  }
  if (source.temporarySize !== undefined) {
    rows.push({
      id: 'temporary',
      label: 'Just written',
      description: (
        await countOf(scope, 'objects', { source: source.id, layer: 'temporary' }, source.temporarySize)
      ).text,
      tooltip:
        "The temporary cache: the operator's own writes, which may stay after the watch has delivered them",
      icon: { name: 'edit' },
      place,
      children: (pages) => objectRows(scope, source, place, pages, 'temporary'),
    });
  }
  return rows;
}

async function storeRows(scope: Scope, source: Source, place: Place, pages: number): Promise<Row[]> {
  if (source.kind !== 'informer' || source.type.namespaced === false)
    return objectRows(scope, source, place, pages, 'store');
  return pagedRows(
    scope,
    'namespaces',
    { source: source.id, ...scope.filter },
    pages,
    ({ namespace, count }, total) => ({
      id: namespace,
      label: namespace || 'No namespace',
      description: grouped(count),
      icon: { name: 'symbol-folder' },
      place,
      expanded: total === 1 || (total <= 3 && count < PAGE_SIZE),
      children: (objectPages) => objectRows(scope, source, place, objectPages, 'store', namespace),
    }),
  );
}

function objectRows(
  scope: Scope,
  source: Source,
  place: Place,
  pages: number,
  layer: Layer,
  namespace?: string,
): Promise<Row[]> {
  const query = { source: source.id, layer, namespace, ...scope.filter };
  return pagedRows(scope, 'objects', query, pages, async (object) => {
    const row = objectRow(scope, source, { ...place, layer }, object.key, object);
    const delivery = layer === 'temporary' ? await describeDelivery(scope, object) : undefined;
    return {
      ...row,
      label: namespace !== undefined || object.primary ? object.name : object.key,
      essential: delivery,
      description: dotted(delivery, row.description),
    };
  });
}

/** Whether the store has caught up with a write. Undefined when that cannot be told. */
async function describeDelivery({ reader }: Scope, written: ObjectSummary): Promise<string | undefined> {
  const { source, name, namespace, key, resourceVersion: version = '' } = written;
  const page = await reader.read('objects', { source, name, namespace }).catch(() => undefined);
  if (!page) return undefined;
  const stored = page.items.find((each) => each.key === key)?.resourceVersion;
  if (stored === undefined) return 'not in the store';
  if (stored === version) return 'delivered';
  if (!/^\d+$/.test(stored) || !/^\d+$/.test(version)) return undefined;
  return BigInt(stored) > BigInt(version) ? 'delivered' : 'not delivered';
}

export function objectRow(
  scope: Scope,
  source: Source,
  place: Place,
  key: string,
  object?: ObjectSummary,
): Row {
  const row: Row = {
    id: key,
    label: key,
    description: dotted(
      object?.deletionTimestamp && 'deleting',
      object?.resourceVersion && `version ${object.resourceVersion}`,
      object?.primary && `for ${object.primary}`,
    ),
    tooltip: () =>
      facts(`${source.type.kind} ${key}`, {
        Labels: Object.entries(object?.labels ?? {})
          .map(([name, value]) => `${name}=${value}`)
          .join(', '),
        Owners: object?.owners?.map(({ kind, name }) => `${kind} ${name}`).join(', '),
        Finalizers: object?.finalizers?.join(', '),
        Created: object?.creationTimestamp,
        Deleted: object?.deletionTimestamp,
      }),
    icon: { name: 'symbol-object' },
    words: ['object', source.kind === 'informer' && 'informer'],
    place: { ...place, source: source.id, key, layer: place.layer ?? 'store' },
    action: 'openObject',
  };
  return withFindings(
    row,
    scope,
    ({ sourceId, objects }) => sourceId === source.id && !!objects?.includes(key),
  );
}
