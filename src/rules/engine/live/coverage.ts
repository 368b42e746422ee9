import { parseKey } from '../../../model/keys';
import {
  matchesFields,
  matchesLabels,
  parseFieldSelector,
  parseLabelSelector,
} from '../../../model/selector';
import type { Source } from '../../../protocol/state';

export function watchesNamespaceOf({ namespaces }: Source, key: string): boolean {
  const { namespace } = parseKey(key);
  return namespace === undefined || (namespaces?.includes(namespace) ?? true);
}

/** False only when the source's namespaces or selectors are known to leave the object out. */
export function mayHold(source: Source, key: string, labels: Record<string, string> | undefined): boolean {
  return watchesNamespaceOf(source, key) && !excludesByField(source, key) && !excludesByLabel(source, labels);
}

/** Of a written object's fields, only the name and the namespace are known. */
export function excludesByField({ fieldSelector }: Source, key: string): boolean {
  const parsed = fieldSelector ? parseFieldSelector(fieldSelector) : undefined;
  if (!parsed?.ok) return false;
  const requirements = parsed.selector.requirements.filter((each) =>
    /^metadata\.name(space)?$/.test(each.key),
  );
  return !matchesFields({ ...parsed.selector, requirements }, { metadata: parseKey(key) });
}

function excludesByLabel({ labelSelector }: Source, labels: Record<string, string> | undefined): boolean {
  if (!labelSelector || !labels) return false;
  const parsed = parseLabelSelector(labelSelector);
  return parsed.ok && !matchesLabels(parsed.selector, labels);
}
