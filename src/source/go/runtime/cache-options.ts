// What a manager's cache options say, kind by kind.
import type { CacheSelector, ResourceClass, SetupSlip } from '../../../model/wiring';
import type { Machine } from '../evaluator/machine';
import { type Entry, entriesOf, knownField } from '../evaluator/members';
import { isCall, isZero, optionsOf, textOf, type Value } from '../evaluator/values';
import type { Kinds } from './kinds';
import type { Manager } from './managers';
import type { Runtime } from './runtime';

function entries(m: Machine, map: Value | undefined): Entry[] {
  return map?.kind === 'struct' && map.node ? entriesOf(m, map, map.node) : [];
}

/** The kind that a key of `ByObject` stands for. An object without a type of its own says so in its TypeMeta. */
export function kindNamedBy(
  m: Machine,
  kinds: Kinds,
  key: Value,
): Pick<ResourceClass, 'kind' | 'group' | 'version'> | undefined {
  const [kind, apiVersion] = ['Kind', 'APIVersion'].map((name) =>
    textOf(knownField(m, key, 'TypeMeta', name)),
  );
  const [version, group = ''] = apiVersion?.split('/').reverse() ?? [];
  return kinds.of(key) ?? (kind && version ? { kind, group, version } : undefined);
}

export function cacheSelectors({ m, kinds, selectors }: Runtime, manager: Manager): CacheSelector[] {
  const found: CacheSelector[] = [];
  const note = (kind: ResourceClass | undefined, label: Value | undefined, field: Value | undefined) => {
    for (const option of label ? optionsOf(label) : [])
      if (isCall(option, 'labels.Nothing'))
        found.push({ type: kind, location: option.node.location, nothing: true });
    for (const option of field ? optionsOf(field) : []) {
      const fields = selectors.fields(option);
      if (fields) found.push({ type: kind, location: fields.location, fields });
    }
  };
  const noteNamespaces = (kind: ResourceClass | undefined, map: Value | undefined) => {
    for (const { value } of entries(m, map))
      note(kind, knownField(m, value, 'LabelSelector'), knownField(m, value, 'FieldSelector'));
  };
  note(
    undefined,
    manager.option('Cache', 'DefaultLabelSelector'),
    manager.option('Cache', 'DefaultFieldSelector'),
  );
  noteNamespaces(undefined, manager.option('Cache', 'DefaultNamespaces'));
  for (const { key, value } of byObjectEntries(m, manager)) {
    note(kinds.of(key), knownField(m, value, 'Label'), knownField(m, value, 'Field'));
    noteNamespaces(kinds.of(key), knownField(m, value, 'Namespaces'));
  }
  return found;
}

/** Those of every map that the options may hold, in every release. */
function byObjectEntries(m: Machine, manager: Manager): Entry[] {
  return byObjectMaps(m, manager).flatMap((map) => entries(m, map));
}

function byObjectMaps(m: Machine, manager: Manager): Value[] {
  const builder = manager.option('NewCache');
  const map = isCall(builder, 'cache.BuilderWithOptions')
    ? knownField(m, builder.args[0], 'SelectorsByObject')
    : manager.option('Cache', 'ByObject');
  return map ? optionsOf(map) : [];
}

export function byObjectSlips({ m, kinds }: Runtime, manager: Manager): SetupSlip[] {
  return byObjectMaps(m, manager).flatMap((map) => {
    const named = entries(m, map).flatMap(({ key, value, optional }) => {
      const type = kindNamedBy(m, kinds, key);
      const location = key.kind === 'struct' ? key.node?.location : undefined;
      const id = type?.group === undefined ? kinds.of(key)?.id : `${type.group}/${type.version}/${type.kind}`;
      return type && location ? [{ key, value, optional, id, kind: type.kind, location }] : [];
    });
    return named.flatMap((entry): SetupSlip[] => {
      const { key, value, optional, id, kind, location } = entry;
      // Two entries that are each there on some paths may be alternatives.
      const first = named.find(
        (other) => other === entry || (other.id === id && !(optional && other.optional)),
      )!;
      if (first !== entry) return [{ slip: 'kind-repeated', kind, location, first: first.location }];
      const namespaces = knownField(m, value, 'Namespaces');
      const isSet = namespaces?.kind === 'struct' && namespaces.node && !isZero(namespaces);
      return isSet && kinds.of(key)?.scope === 'cluster'
        ? [{ slip: 'namespaces-of-cluster-kind', kind, location }]
        : [];
    });
  });
}
