import type { Fix } from '../../model/finding';
import type { ControllerWiring, NamespaceEntry, Namespaces, Read, SourceWiring } from '../../model/wiring';
import { aboutSource } from '../../model/wiring-subjects';
import {
  controllerRule,
  describeEntries,
  type Fault,
  kindOf,
  quote,
  restriction,
  type SourceRule,
  wiringRule,
} from '../engine/source/common';

const ofSources = controllerRule('namespace-not-watched', (controller) =>
  controller.sources.flatMap((source) => {
    const faults = [...sourceFaults(controller, source)];
    return faults.length > 0 ? faults : faultsInProfiles(controller, source);
  }),
);
const ofReads = wiringRule('namespace-not-watched', ({ reads }) =>
  reads.flatMap((read) => [...readFaults(read)]),
);

/** An object is missed when the operator creates it, or asks a cache for it, outside the namespaces of that cache. */
export const source: SourceRule = (wiring) => [...ofSources(wiring), ...ofReads(wiring)];

/** A sentinel may stand for any namespace. */
function isOutside(name: string | undefined, watched: NamespaceEntry[]): name is string {
  return Boolean(name) && !watched.some((entry) => entry.means ?? entry.name === name);
}

/** A profile that is not active by default may be meant for a part of the operator's work. */
function faultsInProfiles(controller: ControllerWiring, source: SourceWiring): Fault[] {
  return (controller.namespacesInProfiles ?? []).flatMap((namespaces) =>
    Array.from(sourceFaults({ ...controller, namespaces, namespacesOverridden: false }, source), (fault) => ({
      ...fault,
      severity: 'hint',
      message: `In the profile ${quote(namespaces.profile)}: ${fault.message}`,
    })),
  );
}

function addNamespace(namespaces: Namespaces | undefined, name: string): Fix | undefined {
  const { insertion } = namespaces ?? {};
  return (
    insertion && {
      title: `Watch ${quote(name)} too`,
      edits: [{ ...insertion.location, newText: insertion.prefix + name }],
    }
  );
}

function* sourceFaults(controller: ControllerWiring, source: SourceWiring): Iterable<Fault> {
  const watched = restriction(controller, source);
  if (!watched || !source.namespaces) return;
  const kind = kindOf(source);
  const subject = aboutSource(source, 'namespaces');
  const declaration = watched[0]?.location;
  if (source.type?.scope === 'cluster') {
    yield {
      severity: 'warning',
      message:
        `${kind} is cluster-scoped, but its informer is restricted to ${describeEntries(watched)}. JOSDK looks for an ` +
        `object without a namespace only in an informer for all namespaces, so lookups will miss the ${kind}. ` +
        'Give this informer the namespace Constants.WATCH_ALL_NAMESPACES.',
      location: source.namespaces.location,
      related: source.namespaces.entries === watched ? [] : [[declaration, 'It inherits these namespaces.']],
      subject,
    };
    return;
  }
  if (!source.type?.scope || (controller.namespacesOverridden && !source.dependent)) return;
  for (const { namespace, by } of source.creates ?? []) {
    if (!namespace || !isOutside(namespace.name, watched)) continue;
    const effect = source.bypassed
      ? 'its changes and its deletion go unnoticed'
      : 'the operator will keep creating it and fail with 409';
    yield {
      severity: 'warning',
      message:
        `${by} creates its ${kind} in the namespace ${quote(namespace.name)}, but the informer watches only ${describeEntries(watched)}. ` +
        `It will never see the ${kind}, so ${effect}. Watch ${quote(namespace.name)} too.`,
      location: namespace.location,
      related: [[declaration, 'The watched namespaces are set here.']],
      fixes: [
        addNamespace(
          watched === source.namespaces.entries ? undefined : controller.namespaces,
          namespace.name,
        ),
      ],
      subject,
    };
  }
}

function* readFaults({ verb, type, namespace, cachedNamespaces, location }: Read): Iterable<Fault> {
  if (type?.scope !== 'namespaced' || !cachedNamespaces || !isOutside(namespace, cachedNamespaces.entries))
    return;
  yield {
    severity: 'error',
    message:
      `This ${verb} reads ${type.kind} in the namespace ${quote(namespace)}, but the cache holds only ${describeEntries(cachedNamespaces.entries)}, ` +
      'so it will fail with "unknown namespace for the cache". Add the namespace to the cache options, or read through mgr.GetAPIReader().',
    location,
    related: [[cachedNamespaces.location, 'The watched namespaces are set here.']],
    fixes: [cachedNamespaces.add],
    subject: { kind: type.kind, part: 'namespaces' },
  };
}
