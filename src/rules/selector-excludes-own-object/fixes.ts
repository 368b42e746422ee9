import { distance } from 'fastest-levenshtein';
import type { Edit, Fix } from '../../model/finding';
import { labelValueError, type Requirement, type Span } from '../../model/selector';
import type { KeyValues, SelectorUse } from '../../model/wiring';
import { list, locateSpan, quote } from '../engine/source/common';

const MAX_KEY_SLIPS = 3;

/** A fix for the labels and one for the selector. One that stays in the selector's file comes first. */
export function fixesFor(selector: SelectorUse, labels: KeyValues, unmet: Requirement[]): Fix[] {
  const strays = ({ edits }: Fix): number =>
    Number(edits.some(({ file }) => file !== selector.location.file));
  return [labelFix(labels, unmet), selectorFix(selector, labels, unmet)]
    .filter((fix) => fix !== undefined)
    .sort((a, b) => strays(a) - strays(b));
}

function selectorFix(selector: SelectorUse, labels: KeyValues, unmet: Requirement[]): Fix | undefined {
  const edits: Edit[] = [];
  let { text } = selector;
  for (const requirement of unmet.toReversed()) {
    const change = correction(selector.text, labels, requirement);
    const location = change && locateSpan(selector, change);
    if (!location || location.range.end.character - location.range.start.character !== change.length)
      return undefined;
    edits.push({ ...location, newText: change.newText });
    text = text.slice(0, change.offset) + change.newText + text.slice(change.offset + change.length);
  }
  return { title: `Change the selector to ${quote(text)}`, edits };
}

/** Takes the value that the object has for the key, or else the key that it has for the value, if that is near. */
function correction(
  text: string,
  { entries }: KeyValues,
  { key, operator, values, offset, length }: Requirement,
): (Span & { newText: string }) | undefined {
  const [wanted] = values;
  if (!wanted || values.length > 1 || (operator !== '=' && operator !== 'in')) return undefined;
  const certain = entries.filter(({ optional }) => !optional);
  const own = certain.find((entry) => entry.key === key);
  if (own) {
    if (!own.value || labelValueError(own.value)) return undefined;
    const start = text.lastIndexOf(wanted, offset + length - wanted.length);
    return { offset: start, length: wanted.length, newText: own.value };
  }
  const near = certain.find((entry) => entry.value === wanted && distance(entry.key, key) <= MAX_KEY_SLIPS);
  return near && { offset: text.indexOf(key, offset), length: key.length, newText: near.key };
}

function labelFix({ entries, insertion }: KeyValues, unmet: Requirement[]): Fix | undefined {
  const wanted = unmet.map(({ key, operator, values }) => ({
    key,
    value: operator === 'exists' ? 'true' : operator === '=' || operator === 'in' ? values[0] : undefined,
    entry: entries.find((entry) => entry.key === key),
  }));
  if (
    wanted.some(({ value }) => value === undefined) ||
    new Set(wanted.map(({ key }) => key)).size < wanted.length
  )
    return undefined;
  const added = wanted.filter(({ entry }) => !entry);
  const changed = wanted.filter(({ entry }) => entry);
  if ((added.length > 0 && !insertion) || changed.some(({ entry }) => !entry?.valueLocation))
    return undefined;
  const edits = changed.map(({ entry, value }) => ({ ...entry!.valueLocation!, newText: value! }));
  if (insertion && added.length > 0) {
    const { location, prefix, separator, suffix, around } = insertion;
    const items = added.map(({ key, value }) => prefix + quote(key) + separator + quote(value!) + suffix);
    const newText = around ? around[0] + items.join(', ') + around[1] : items.join('');
    edits.push({ ...location, newText });
  }
  const labels = list(wanted.map(({ key, value }) => `${key}=${value}`));
  return {
    title: `${changed.length > 0 ? 'Set' : 'Add'} the label${wanted.length > 1 ? 's' : ''} ${labels}`,
    edits,
  };
}
