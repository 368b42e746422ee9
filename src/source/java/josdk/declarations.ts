// What JOSDK does on behalf of a controller's declarations: it sets owner references and registers names.
import type {
  ControllerWiring,
  DependentWiring,
  NameTable,
  Owning,
  SourceWiring,
} from '../../../model/wiring';
import { dependentsOf } from '../../../model/wiring-locate';
import { aboutController, aboutDependent, aboutSource, nameOf } from '../../../model/wiring-subjects';
import { sameType } from '../../../model/wiring-types';

export function owningsOf(controller: ControllerWiring): Owning[] {
  return dependentsOf(controller)
    .filter(getsOwnerReference)
    .flatMap((dependent) => {
      const owning: Owning = {
        framework: 'josdk',
        by: nameOf(dependent),
        location: dependent.location,
        owner: controller.primary,
        ownerLocation: controller.primary?.location ?? controller.location,
        ownerNamespace: namespaceOfPrimaries(controller),
        child: dependent.type,
        conditional: dependent.conditions.activation !== undefined,
        subject: { ...aboutController(controller), ...aboutDependent(dependent) },
      };
      // JOSDK refuses a cluster-scoped type whatever its object says.
      if (dependent.type?.scope === 'cluster')
        return [{ ...owning, childNamespace: { name: '', location: dependent.location } }];
      // A template's namespace is often a stand-in that the code replaces.
      const namespaces = (dependent.type?.scope === 'namespaced' ? dependent.desired : []).flatMap(
        ({ namespace }) => (namespace?.from === 'literal' || namespace?.from === 'absent' ? [namespace] : []),
      );
      if (namespaces.length === 0) return [owning];
      return namespaces.map(({ name = '', location }) => ({
        ...owning,
        childNamespace: { name, location, presumed: true },
      }));
    });
}

export function getsOwnerReference({ traits, conditions }: DependentWiring): boolean {
  if (!traits?.kubernetes || !traits.garbageCollected || !traits.creates) return false;
  return !traits.customReferences && !traits.dropsOwnerReference && conditions.activation?.constant !== false;
}

function namespaceOfPrimaries({ namespaces }: ControllerWiring): Owning['ownerNamespace'] {
  const only = namespaces?.entries.length === 1 ? namespaces.entries[0] : undefined;
  if (only?.means === 'current') return undefined;
  return only && !only.means ? { name: only.name } : 'any';
}

export function nameTablesOf(controller: ControllerWiring): NameTable[] {
  const [holder, about] = [nameOf(controller), aboutController(controller)];
  const isVersion5 = controller.framework.major === 5;
  // The builder of version 4 does not go by names.
  const workflows = controller.workflows.filter(({ style }) => style === 'managed' || isVersion5);
  const sources = controller.sources.filter(({ name, conditional }) => name !== undefined && !conditional);
  return [
    ...workflows.map(({ style, dependents }): NameTable => ({
      of: 'dependent',
      holder,
      onClash: style === 'builder' ? 'replaces' : 'fails',
      entries: dependents
        .filter(({ name, optional }) => name !== undefined && !optional)
        .map((dependent) => ({
          name: dependent.name!,
          location: dependent.nameLocation ?? dependent.registration,
          namedAfter: dependent.nameLocation ? undefined : nameOf(dependent),
          subject: { ...about, ...aboutDependent(dependent) },
        })),
    })),
    // Version 4 keeps the names of each type apart.
    ...(isVersion5 ? [sources] : byType(sources)).map((group): NameTable => ({
      of: 'source',
      holder,
      onClash: 'fails',
      entries: group.map((source) => ({
        name: source.name!,
        location: source.nameLocation ?? source.location,
        subject: { ...about, ...aboutSource(source) },
      })),
    })),
  ].filter(({ entries }) => entries.length > 1);
}

function byType(sources: SourceWiring[]): SourceWiring[][] {
  return sources
    .map((source) => sources.filter(({ type }) => sameType(type, source.type)))
    .filter(([first], at) => first === sources[at]);
}
