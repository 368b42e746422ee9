import type { Finding, Fix } from '../../model/finding';
import {
  formatRequirement,
  parseLabelSelector,
  type Requirement,
  unmetRequirements,
} from '../../model/selector';
import type { CreatedObject, KeyValues, SourceWiring, Wiring } from '../../model/wiring';
import { aboutSource } from '../../model/wiring-subjects';
import { type Fault, kindOf, list, quote, toFinding } from '../engine/source/common';

const EFFECT =
  'The informer will never see it, so its changes and its deletion go unnoticed, and creating it again fails with 409.';

export function* source({ controllers, looseSources }: Wiring): Iterable<Finding> {
  for (const controller of controllers) {
    if (controller.halfTyped) continue;
    for (const fault of controller.sources.flatMap(faultsOf))
      yield toFinding('selector-excludes-own-object', fault, controller);
  }
  for (const fault of looseSources.flatMap(faultsOf)) yield toFinding('selector-excludes-own-object', fault);
}

function faultsOf(source: SourceWiring): Fault[] {
  return (source.creates ?? []).flatMap((created) => [
    ...labelFaults(source, created),
    ...fieldFaults(source, created),
  ]);
}

function* labelFaults(source: SourceWiring, { labels, by, presumed }: CreatedObject): Iterable<Fault> {
  const { labelSelector } = source;
  const parsed = labelSelector && parseLabelSelector(labelSelector.text);
  if (!labels || !labelSelector || !parsed?.ok) return;
  const unmet = parsed.selector.requirements.filter((requirement) => cannotMeet(labels, requirement));
  if (unmet.length === 0) return;
  const reasons = unmet.map(({ key }) => {
    const entry = labels.entries.find((each) => each.key === key);
    return entry
      ? `has the label ${key}${entry.value === undefined ? '' : `=${entry.value}`}`
      : `has no label ${key}`;
  });
  const fix = labelFix(labels, unmet);
  yield {
    severity: presumed ? 'warning' : 'error',
    message:
      `The ${kindOf(source)} that ${by} creates ${list([...new Set(reasons)])}, but its informer selects ` +
      `${quote(labelSelector.text)}. ${EFFECT} Make its labels meet ${list(unmet.map(formatRequirement))}, or change the selector.`,
    location: labelSelector.location,
    related: [[labels.location, `${by} sets the labels here.`]],
    fixes: [fix],
    subject: aboutSource(source, 'selector'),
  };
}

/** It fails whatever the dynamic values are, and whichever optional labels are set. */
function cannotMeet({ entries }: KeyValues, requirement: Requirement): boolean {
  const fails = (labels: Record<string, string>): boolean =>
    unmetRequirements({ grammar: 'label', requirements: [requirement] }, labels).length > 0;
  const entry = entries.find(({ key }) => key === requirement.key);
  if (!entry) return fails({});
  const failsWhenSet =
    entry.value === undefined ? requirement.operator === '!' : fails({ [entry.key]: entry.value });
  return failsWhenSet && (!entry.optional || fails({}));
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

function* fieldFaults(
  source: SourceWiring,
  { fields = {}, by, location, presumed }: CreatedObject,
): Iterable<Fault> {
  for (const term of source.fieldSelector ?? []) {
    const actual = Object.hasOwn(fields, term.path) ? fields[term.path] : undefined;
    if (actual === undefined || (actual === term.value) !== term.negated) continue;
    yield {
      severity: presumed ? 'warning' : 'error',
      message:
        `The ${kindOf(source)} that ${by} creates has ${term.path}=${actual}, but its informer selects ` +
        `${term.path}${term.negated ? '!=' : '='}${term.value}. ${EFFECT} Change the field or the selector.`,
      location: term.location,
      related: [[location, `${by} builds the ${kindOf(source)} here.`]],
      subject: aboutSource(source, 'selector'),
    };
  }
}
