// Should this cache hold this object?
import type { Informer, Source } from '../../protocol/state';
import { parseKey } from '../keys';
import { matchesFields, matchesLabels, parseFieldSelector, parseLabelSelector } from '../selector';

/** What one informer asks the API server for. */
export interface Selection {
  /** Absent for all namespaces. */
  namespace?: string;
  labelSelector?: string;
  fieldSelector?: string;
}

export type Exclusion = 'namespace' | 'labelSelector' | 'fieldSelector';

/** The informers of one source may each have selectors of their own. */
export function selectionOf(source: Source, informer: Informer): Selection {
  return {
    namespace: informer.namespace,
    labelSelector: informer.labelSelector ?? source.labelSelector,
    fieldSelector: informer.fieldSelector ?? source.fieldSelector,
  };
}

/** Everything that a source asks for. */
export function selectionsOf(source: Source): Selection[] {
  const { informers, namespaces } = source;
  return informers.some(({ labelSelector, fieldSelector }) => labelSelector ?? fieldSelector)
    ? informers.map((informer) => selectionOf(source, informer))
    : (namespaces ?? [undefined]).map((namespace) => selectionOf(source, { namespace }));
}

/** The selection that decides on this object. Undefined when its namespace is not watched. */
export function selectionFor(source: Source, key: string): Selection | undefined {
  return covering(selectionsOf(source), key);
}

export function informerFor({ informers }: Source, key: string): Informer | undefined {
  return covering(informers, key);
}

/** One on the object's own namespace comes before one on all. */
export function covering<T extends { namespace?: string }>(items: T[], key: string): T | undefined {
  const { namespace } = parseKey(key);
  return (
    items.find((each) => each.namespace === namespace) ?? items.find((each) => !each.namespace || !namespace)
  );
}

/**
 * What is known to keep the object out of the source's cache. Unknown labels keep nothing out, and of an
 * object's fields only the name and the namespace are known.
 */
export function exclusionOf(
  source: Source,
  key: string,
  labels?: Record<string, string>,
): Exclusion | undefined {
  const selection = selectionFor(source, key);
  if (!selection) return 'namespace';
  if (excludesByName(selection, key)) return 'fieldSelector';
  if (!selection.labelSelector || !labels) return undefined;
  const parsed = parseLabelSelector(selection.labelSelector);
  return parsed.ok && !matchesLabels(parsed.selector, labels) ? 'labelSelector' : undefined;
}

/** Whether every object of `narrow` must be in `wide` too. */
export function contains(wide: Source, narrow: Source): boolean {
  const outer = selectionsOf(wide);
  const includes = (each: Selection, inner: Selection) =>
    (!each.namespace || each.namespace === inner.namespace) &&
    (!each.labelSelector || each.labelSelector === inner.labelSelector) &&
    (!each.fieldSelector || each.fieldSelector === inner.fieldSelector);
  return (
    wide.server === narrow.server &&
    selectionsOf(narrow).every((inner) => outer.some((each) => includes(each, inner)))
  );
}

/** Why the operator's own cluster cannot say what this cache should hold, as the end of a sentence about it. */
export function whyIncomparable({ server, unavailable }: Source): string | undefined {
  if (server !== undefined) return `it reads another cluster, ${server}`;
  return unavailable?.some(({ what }) => ['namespaces', 'labelSelector', 'fieldSelector'].includes(what))
    ? 'the probe could not read what it selects'
    : undefined;
}

function excludesByName({ fieldSelector }: Selection, key: string): boolean {
  const parsed = fieldSelector ? parseFieldSelector(fieldSelector) : undefined;
  if (!parsed?.ok) return false;
  const requirements = parsed.selector.requirements.filter((each) =>
    /^metadata\.name(space)?$/.test(each.key),
  );
  return !matchesFields({ ...parsed.selector, requirements }, { metadata: parseKey(key) });
}
