import type { ControllerWiring, Namespaces } from '../../model/wiring';
import { aboutSource } from '../../model/wiring-subjects';
import { sameType } from '../../model/wiring-types';
import { type Fault, kindOf, servesLookups } from '../engine/source/common';

/** A search of the primaries by an object's name alone also finds those that mean its namesakes in other namespaces. */
export function* byNameFaults(controller: ControllerWiring): Iterable<Fault> {
  if (controller.primary?.scope !== 'namespaced' || isSingle(controller.namespaces)) return;
  for (const source of controller.sources) {
    const { mapper, type, namespaces } = source;
    if (
      !mapper?.searchesPrimaries ||
      !mapper.byNameAlone ||
      type?.scope !== 'namespaced' ||
      isSingle(namespaces)
    )
      continue;
    const [kind, primary] = [kindOf(source), kindOf(controller)];
    const lookup = servesLookups(source)
      ? controller.lookups?.find((each) => !each.direct && sameType(each.type, type))
      : undefined;
    const effect = lookup
      ? `and a lookup may give it another namespace's ${kind}, or throw`
      : 'for no reason';
    yield {
      severity: lookup ? 'warning' : 'hint',
      message:
        `This search goes by the ${kind}'s name alone. Each ${primary} in any namespace that uses that name will be ` +
        `reconciled${lookup ? ',' : ''} ${effect}. Compare the namespace too, or put it in the index key.`,
      location: mapper.searchesPrimaries,
      related: [[lookup?.location, 'This lookup gives what the mapper found.']],
      subject: aboutSource(source, 'mapper'),
    };
  }
}

function isSingle(namespaces: Namespaces | undefined): boolean {
  const [entry, other] = namespaces?.entries ?? [];
  return !entry || (!other && (entry.means ?? 'current') === 'current');
}
