import type { Namespaces } from '../../model/wiring';
import { aboutSource, nameOf } from '../../model/wiring-subjects';
import {
  controllerRule,
  describeEntries,
  type Fault,
  kindOf,
  quote,
  type SourceRule,
} from '../engine/source/common';

export const source: SourceRule = controllerRule('namespace-config-conflict', function* (controller) {
  yield* mixedSentinel(controller.namespaces);
  const own = controller.namespaces?.entries;
  const isRestricted = own?.every(({ means }) => means === undefined || means === 'current') === true;
  for (const source of controller.sources) {
    const { namespaces } = source;
    const subject = aboutSource(source, 'namespaces');
    for (const fault of [...mixedSentinel(namespaces), ...repeated(namespaces)]) yield { ...fault, subject };
    const ignoresController = namespaces?.origin === 'default' && namespaces.entries[0]?.means === 'all';
    if (!ignoresController || !isRestricted || source.type?.scope !== 'namespaced') continue;
    yield {
      severity: 'warning',
      message:
        `${nameOf(controller)} watches only ${describeEntries(own)}, but without the context this ${kindOf(source)} informer ` +
        'watches all namespaces. It will cache more than it needs, and fail to start without cluster-wide permissions. ' +
        'Pass the context to from(…), or name its namespaces.',
      location: namespaces.location,
      related: [[controller.namespaces?.location, "The controller's namespaces are set here."]],
      fixes: [namespaces.inherit],
      subject,
    };
  }
});

function* mixedSentinel(namespaces: Namespaces | undefined): Iterable<Fault> {
  const entries = namespaces?.entries ?? [];
  const sentinel = entries.find(({ means }) => means);
  const other = entries.find(({ name }) => name !== sentinel?.name);
  if (!sentinel || !other) return;
  const outcome =
    sentinel.means === 'controller'
      ? 'JOSDK will take it for the name of a namespace, and not follow the controller'
      : 'JOSDK will refuse to start';
  yield {
    severity: 'error',
    message: `${sentinel.name} must stand alone, but it is listed with ${quote(other.name)}. ${outcome}. Keep either it or the other namespaces.`,
    location: sentinel.location,
    related: [[other.location, `${quote(other.name)} is listed here.`]],
  };
}

/** JOSDK puts the namespaces of a source through `Set.of`, which rejects duplicates. */
function* repeated(namespaces: Namespaces | undefined): Iterable<Fault> {
  const entries = namespaces?.origin === 'annotation' ? namespaces.entries : [];
  for (const entry of entries) {
    const first = entries.find(({ name }) => name === entry.name)!;
    if (first === entry) continue;
    yield {
      severity: 'error',
      message: `The namespace ${quote(entry.name)} is listed twice, so JOSDK will throw "duplicate element" at the start. Remove one.`,
      location: entry.location,
      related: [[first.location, 'It is first listed here.']],
    };
  }
}
