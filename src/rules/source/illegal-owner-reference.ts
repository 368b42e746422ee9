import { dependentsOf } from '../../model/wiring-locate';
import {
  aboutDependent,
  controllerRule,
  type Fault,
  kindOf,
  nameOf,
  quote,
  type SourceRule,
  withArticle,
} from './common';

export const illegalOwnerReference: SourceRule = controllerRule(
  'illegal-owner-reference',
  function* (controller) {
    const { primary, namespaces } = controller;
    if (primary?.scope !== 'namespaced') return;
    const onlyWatched = namespaces?.entries.length === 1 ? namespaces.entries[0] : undefined;
    for (const dependent of dependentsOf(controller)) {
      const { traits, type } = dependent;
      if (!traits?.kubernetes || !traits.garbageCollected || !traits.creates) continue;
      if (traits.customReferences || traits.dropsOwnerReference) continue;
      if (dependent.conditions.activation?.constant === false) continue;
      const [name, kind] = [nameOf(dependent), kindOf(dependent)];
      const common = {
        related: [[primary.location ?? controller.location, `${primary.kind} is namespaced.`]],
        subject: aboutDependent(dependent),
      } satisfies Partial<Fault>;
      if (type?.scope === 'cluster') {
        yield {
          ...common,
          // An activation condition may be there to keep it off wherever it would fail.
          severity: dependent.conditions.activation ? 'warning' : 'error',
          message:
            `${name} is garbage-collected, so its ${kind} gets an owner reference. A namespaced ${primary.kind} cannot own ` +
            `a cluster-scoped ${kind}, so every reconcile will fail. Extend CRUDNoGCKubernetesDependentResource instead.`,
          location: dependent.location,
        };
      }
      for (const { namespace } of type?.scope === 'namespaced' ? dependent.desired : []) {
        const isFixed =
          namespace?.from === 'literal' &&
          onlyWatched?.means !== 'current' &&
          namespace.name !== onlyWatched?.name;
        if (!isFixed && namespace?.from !== 'absent') continue;
        yield {
          ...common,
          severity: 'warning',
          message:
            `${name} ${isFixed ? `puts its ${kind} in the namespace ${quote(namespace.name!)}` : `gives its ${kind} no namespace`}. ` +
            `An owner reference cannot cross namespaces, so the reconcile will fail${isFixed ? ` for ${withArticle(primary.kind)} in any other` : ''}. ` +
            `Use the ${primary.kind}'s namespace${isFixed ? ', or extend CRUDNoGCKubernetesDependentResource' : ''}.`,
          location: namespace.location,
        };
      }
    }
  },
);
