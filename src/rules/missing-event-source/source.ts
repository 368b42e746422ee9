import { isDeepStrictEqual } from 'node:util';
import type { ControllerWiring, DependentWiring, Lookup, Wiring } from '../../model/wiring';
import { dependentsOf } from '../../model/wiring-locate';
import { aboutDependent, nameOf } from '../../model/wiring-subjects';
import { sameType } from '../../model/wiring-types';
import {
  controllerRule,
  type Fault,
  isUnresolved,
  kindOf,
  quote,
  type SourceRule,
  sourcesOfType,
  suggest,
  withArticle,
} from '../engine/source/common';

export const source: SourceRule = (wiring) =>
  controllerRule('missing-event-source', function* (controller) {
    for (const dependent of dependentsOf(controller)) yield* dependentFaults(controller, dependent);
    for (const lookup of controller.lookups ?? []) {
      if (!lookup.caught) yield* lookupFaults(controller, lookup);
      else if (!servesAnother(wiring, lookup)) yield* Array.from(lookupFaults(controller, lookup), asCaught);
    }
  })(wiring);

/** Code that controllers share may catch the failure because only some of them have the source. */
function servesAnother({ controllers }: Wiring, { location }: Lookup): boolean {
  return controllers.some((other) =>
    other.lookups?.some(
      (each) => isDeepStrictEqual(each.location, location) && [...lookupFaults(other, each)].length === 0,
    ),
  );
}

function asCaught(fault: Fault): Fault {
  return { ...fault, severity: 'warning', message: `${fault.message} The catch around it only hides that.` };
}

function* dependentFaults(controller: ControllerWiring, dependent: DependentWiring): Iterable<Fault> {
  const { borrows, traits, conditions, unregisteredUse, type } = dependent;
  if (!traits || traits.customSource) return;
  const [name, kind] = [nameOf(dependent), kindOf(dependent)];
  const common = { severity: 'error', subject: aboutDependent(dependent) } as const;
  if (borrows && isUnresolved(borrows) && !conditions.activation) {
    const { advice, ...help } = suggest(
      borrows,
      `Register ${withArticle(kind)} source with that name in prepareEventSources.`,
    );
    const message =
      `${name} uses the event source ${quote(borrows.name)}, but ${nameOf(controller)} has no ${kind} source of that ` +
      `name, so the operator will fail at the start. ${advice}`;
    yield { ...common, ...help, message, location: borrows.location };
  } else if (borrows && conditions.activation) {
    yield {
      ...common,
      message:
        `JOSDK does not resolve useEventSourceWithName for a dependent with an activation condition, so ${name} will ` +
        'throw whenever it is active. Let it make its own source, or use a reconcile precondition instead.',
      location: borrows.location,
      related: [[conditions.activation.location, 'The activation condition is set here.']],
    };
  } else if (
    unregisteredUse &&
    traits.kubernetes &&
    !traits.findsOwnObject &&
    !traits.bulk &&
    lacks(controller, type)
  ) {
    yield {
      ...common,
      message:
        `${nameOf(controller)} reconciles ${name} but never registers its event source, so it cannot look up its ${kind} ` +
        'and the reconcile will fail. Return that source from prepareEventSources.',
      location: unregisteredUse,
      related: [[dependent.location, `${name} needs a source of ${kind}.`]],
    };
  }
}

function* lookupFaults(
  controller: ControllerWiring,
  { type, name, plural, location }: Lookup,
): Iterable<Fault> {
  if (sameType(type, controller.primary)) return;
  const common = { severity: 'error', subject: { kind: type.kind, part: 'lookup' } } as const;
  if (lacks(controller, type)) {
    const meant = dependentsOf(controller).find(
      ({ className }) => className?.replaceAll('$', '.') === type.id,
    );
    yield {
      ...common,
      message:
        `${nameOf(controller)} has no event source for ${type.kind}, so this lookup will ${plural && !name ? 'always be empty' : 'throw'}. ` +
        (meant
          ? `Pass the class of the resource, ${kindOf(meant)}, not that of its dependent.`
          : 'Register one in prepareEventSources.'),
      location,
      related: [[controller.location, `The sources of ${nameOf(controller)} are declared here.`]],
    };
  } else if (name && isUnresolved(name)) {
    const { advice, ...help } = suggest(
      name,
      `Give the ${type.kind} source that name, or leave the name out.`,
    );
    const message = `${nameOf(controller)} has no ${type.kind} source named ${quote(name.name)}, so this lookup will throw. ${advice}`;
    yield { ...common, ...help, message, location: name.location };
  }
}

function lacks(controller: ControllerWiring, type: DependentWiring['type']): boolean {
  // A dependent that borrows a missing source is reported itself.
  const isBorrowed = dependentsOf(controller).some((each) => each.borrows && sameType(each.type, type));
  return (
    type !== undefined &&
    controller.sourcesComplete === true &&
    !isBorrowed &&
    sourcesOfType(controller, type).length === 0
  );
}
