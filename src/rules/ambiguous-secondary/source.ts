import type { ControllerWiring, DependentWiring, Lookup, SourceWiring } from '../../model/wiring';
import { dependentsOf } from '../../model/wiring-locate';
import { aboutDependent, nameOf } from '../../model/wiring-subjects';
import { sameType } from '../../model/wiring-types';
import {
  controllerRule,
  type Fault,
  isFrom,
  kindOf,
  list,
  quote,
  type SourceRule,
  sourcesOfType,
} from '../engine/source/common';
import { ownObjectFaults } from './own-object';

export const source: SourceRule = controllerRule('ambiguous-secondary', function* (controller) {
  for (const lookup of controller.lookups ?? []) yield* lookupFaults(controller, lookup);
  yield* ownObjectFaults(controller);
  const { major, version } = controller.framework;
  // Before 4.1 a dependent reads its own source.
  if (major !== 4 || (version && !isFrom(controller, '4.1.0'))) return;
  for (const dependent of dependentsOf(controller)) yield* dependentFaults(controller, dependent);
});

function* lookupFaults(
  controller: ControllerWiring,
  { type, plural, by, direct, caught, location }: Lookup,
): Iterable<Fault> {
  if (plural || by !== 'type') return;
  const subject = { kind: type.kind, part: 'lookup' } as const;
  const sources = sourcesOfType(controller, type).filter(({ conditional }) => !conditional);
  const bulk = dependentsOf(controller).find((each) => each.traits?.bulk && sameType(each.type, type));
  if (sources.length > 1) {
    const names = sources.flatMap(({ name }) => (name === undefined ? [] : [quote(name)]));
    // Dependents without selectors each cache the objects of all, so the name of a source still leaves several.
    const overlap = sources.every(
      ({ dependent, labelSelector, unresolvedSelector }) =>
        dependent && !labelSelector && !unresolvedSelector,
    );
    const advice = overlap
      ? 'Each holds the objects of all, so pick the object by its name from getSecondaryResources.'
      : names.length > 0
        ? `Pass the name of one: ${list(names, 'disjunction')}.`
        : 'Name the sources, and pass one of the names.';
    yield {
      severity: caught ? 'warning' : 'error',
      message:
        `${nameOf(controller)} has ${sources.length} event sources for ${type.kind}, so a lookup by type alone will throw. ` +
        advice,
      location,
      related: sources.map(relatedSource),
      subject,
    };
  } else if (bulk && !direct && !caught) {
    yield {
      severity: 'warning',
      message:
        `${nameOf(bulk)} makes any number of ${type.kind} objects, and this lookup throws as soon as there are two. ` +
        'Use getSecondaryResources.',
      location,
      related: [[bulk.location, 'This is a bulk dependent.']],
      subject,
    };
  }
}

/** In version 4 a dependent finds its object by type alone, unless it is told how. */
function* dependentFaults(controller: ControllerWiring, dependent: DependentWiring): Iterable<Fault> {
  const { traits, type } = dependent;
  if (!traits || traits.findsOwnObject || traits.bulk) return;
  const sources = sourcesOfType(controller, type);
  // With one shared source the lookup fails once it holds two objects, which a precondition may prevent.
  const isSure = ({ traits: own, conditions, optional }: DependentWiring): boolean =>
    own?.creates === true && !conditions.reconcile && !conditions.activation && !optional;
  const peers = dependentsOf(controller).filter(
    (other) => other !== dependent && sameType(other.type, type) && isSure(other),
  );
  if (sources.length < 2 && !(sources.length === 1 && isSure(dependent) && peers.length > 0)) return;
  const certain = sources.filter(({ conditional }) => !conditional).length;
  const mayBeExclusive =
    sources.length > 1 && (certain === 0 || (certain === 1 && !dependent.conditions.activation));
  yield {
    severity: mayBeExclusive ? 'warning' : 'error',
    message:
      `${nameOf(dependent)} looks its ${kindOf(dependent)} up by type alone, but ${nameOf(controller)} has ` +
      `${sources.length > 1 ? `${sources.length} sources` : `${peers.length + 1} dependents`} of that type, so the lookup will throw` +
      `${mayBeExclusive ? ' whenever two are active' : ''}. Give it a resourceDiscriminator.`,
    location: dependent.location,
    related:
      sources.length > 1
        ? sources.filter((source) => source !== dependent.source).map(relatedSource)
        : peers.map((peer) => [peer.location, `${nameOf(peer)} has the same type.`]),
    subject: aboutDependent(dependent),
  };
}

function relatedSource(source: SourceWiring): NonNullable<Fault['related']>[number] {
  return [source.location, `This is a source of ${kindOf(source)}.`];
}
