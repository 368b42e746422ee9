// Where does a cached object differ from the cluster's at the same version, and could its class account for that?
import type { Source } from '../../protocol/state';

export interface FieldDifference {
  /** A JSON pointer. */
  path: string;
  /** Decoding the object and encoding it again cannot have caused it. */
  certain: boolean;
}

const MASK = '<redacted>';
const IGNORED = /^\/metadata\/(?:managedFields|selfLink)$|\/(?:apiVersion|kind)$/;
/** Every class has these, and keeps all that is in them. */
const COMMON_METADATA =
  /^\/metadata\/(?:labels|annotations|finalizers|ownerReferences|resourceVersion)(?:\/|$)/;
/** Maps in Kubernetes' own classes. An entry that the cache lacks is not one that the class does not know. */
const MAP_ENTRY = /(?:^\/data|^\/binaryData|\/labels|\/annotations|\/matchLabels|\/nodeSelector)\/[^/]+$/;
/** Generated from the server's own types, so they add no defaults and respell nothing. A CRD embeds free JSON. */
const KUBERNETES_CLASS = /^(?:io\.fabric8\.kubernetes\.api\.model\.(?!apiextensions)|k8s\.io\/api\/)/;
/** A quantity, a duration or a time, which a class may respell: `0.5` as `500m`, or `5m` as `5m0s`. */
const MEASURE = /^[-+.]?\d|^-?PT?\d/;

type Kind = 'added' | 'removed' | 'changed' | 'respelt';

/** Zero values count as absent, and masked ones as equal. Of a Secret, the cluster gives no values or annotations. */
export function differingFields(source: Source, cached: unknown, stored: unknown): FieldDifference[] {
  const { kind, form } = source.type;
  const isCompared = (path: string): boolean =>
    kind === 'Secret'
      ? /^\/metadata\/(?!annotations)/.test(path)
      : form !== 'metadata' || path.startsWith('/metadata/');
  return [...differences('', cached, stored)]
    .filter(({ path }) => isCompared(path))
    .map(({ path, kind }) => ({ path, certain: isCertain(source, path, kind) }));
}

function isCertain({ transform, type: { form, className = '' } }: Source, path: string, kind: Kind): boolean {
  if (transform) return false;
  if (form === 'unstructured' || COMMON_METADATA.test(path)) return true;
  if (KUBERNETES_CLASS.test(className)) return kind !== 'removed' || MAP_ENTRY.test(path);
  // The user's own class may lack fields, and may have defaults and getters that the cluster knows nothing of.
  return kind === 'changed';
}

function* differences(
  path: string,
  cached: unknown,
  stored: unknown,
): Generator<{ path: string; kind: Kind }> {
  if (IGNORED.test(path) || (typeof cached === 'string' && cached.includes(MASK))) return;
  if (cached === stored || (isZero(cached) && isZero(stored))) return;
  if (Array.isArray(cached) && Array.isArray(stored)) {
    const inPlace = cached.flatMap((item, index) => [
      ...differences(`${path}/${index}`, item, stored[index]),
    ]);
    const isSameLength = cached.length === stored.length;
    if (isSameLength && inPlace.length === 0) return;
    // A class may hold a list as a set, which has an order of its own and no duplicates.
    if (isSameSet(cached, stored)) yield { path, kind: 'respelt' };
    else if (isSameLength) yield* inPlace;
    else yield { path, kind: 'changed' };
  } else if (isRecord(cached ?? {}) && isRecord(stored ?? {})) {
    const [ours, theirs] = [cached, stored].map((each) => new Map(Object.entries(each ?? {})));
    for (const name of new Set([...ours!.keys(), ...theirs!.keys()])) {
      const step = name.replaceAll('~', '~0').replaceAll('/', '~1');
      yield* differences(`${path}/${step}`, ours!.get(name), theirs!.get(name));
    }
  } else yield { path, kind: kindOf(cached, stored) };
}

function kindOf(cached: unknown, stored: unknown): Kind {
  if (cached === undefined || cached === null) return 'removed';
  if (stored === undefined || stored === null) return 'added';
  if (typeof cached !== typeof stored || typeof cached === 'object') return 'respelt';
  if (typeof cached === 'number' && typeof stored === 'number')
    // A float has fewer digits than JSON, and an integer drops the fraction.
    return Math.fround(cached) === Math.fround(stored) || cached === Math.trunc(stored)
      ? 'respelt'
      : 'changed';
  const [ours, theirs] = [cached, stored].map((each: unknown) => String(each).trim().toLowerCase());
  return ours === theirs || (MEASURE.test(ours!.toUpperCase()) && MEASURE.test(theirs!.toUpperCase()))
    ? 'respelt'
    : 'changed';
}

/** Past this length, trying every pair costs too much, and a difference is put down to the order. */
const LONGEST_SET = 100;

function isSameSet(cached: unknown[], stored: unknown[]): boolean {
  if (Math.max(cached.length, stored.length) > LONGEST_SET) return cached.length === stored.length;
  const alike = (ours: unknown, theirs: unknown): boolean =>
    [...differences('', ours, theirs)].every(({ kind }) => kind !== 'changed');
  const isInOrder = cached.length === stored.length && cached.every((ours, at) => alike(ours, stored[at]));
  return (
    !isInOrder &&
    cached.every((ours) => stored.some((theirs) => alike(ours, theirs))) &&
    stored.every((theirs) => cached.some((ours) => alike(ours, theirs)))
  );
}

function isZero(value: unknown): boolean {
  return !value || (Array.isArray(value) && value.length === 0);
}

function isRecord(value: unknown): boolean {
  return typeof value === 'object' && !Array.isArray(value);
}
