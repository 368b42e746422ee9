import type { ControllerWiring, CreatedObject, ResourceClass, SourceWiring } from '../../model/wiring';
import { mayBeSameType, sameType } from '../../model/wiring-types';
import { storedObject } from '../applies';
import { distinct } from './distinct';
import { present } from './evaluator/values';
import type { GoModule } from './project/project';
import type { ControllerDraft } from './runtime/controllers';
import { calleeName } from './runtime/edits';
import type { OwnerCall } from './runtime/objects';

/** Each watch is a source, and so is the informer that a cached read starts for a type that is not watched. */
export function describeController(
  draft: ControllerDraft,
  ownerCalls: OwnerCall[],
  module: GoModule,
): ControllerWiring {
  const { primary, manager } = draft;
  const reconciler = draft.reconciler && present(draft.reconciler);
  const declared = reconciler?.kind === 'struct' ? reconciler.type : undefined;
  const reads = [...draft.cached.values()]
    .filter(({ type }) => !draft.watches.some((watch) => !watch.foreign && sameType(watch.type, type)))
    .map(({ type, location }): SourceWiring => ({ type, location, role: 'read' }));
  const sources = [...draft.watches, ...reads].map((source): SourceWiring => {
    const { type, foreign } = source;
    const described = {
      ...source,
      kind: type?.kind ?? source.kind,
      informer: type ? true : source.informer,
      sharesCache: true,
    };
    if (!type || foreign) return described;
    return {
      ...described,
      bypassed:
        !draft.cached.has(type.id) &&
        (draft.uncached.has(type.id) || manager?.clientReads(type) === 'server'),
      labelSelector: manager?.labelSelector(type),
      // A cache that is limited to namespaces still holds every cluster-scoped object.
      namespaces: type.scope === 'namespaced' ? manager?.namespaces(type) : undefined,
      creates: createdObjects(draft, type, ownerCalls),
    };
  });
  return {
    name: draft.name || undefined,
    className: declared?.spec ? declared.id : undefined,
    kind: primary?.kind,
    location: (declared?.spec?.field('name') ?? calleeName(draft.node)).location,
    framework: { name: 'controller-runtime', buildFile: module.file },
    primary,
    // A Get of a cluster-scoped object drops the namespace of its key.
    mayIgnoreNamespace: !draft.needsNamespace || primary?.scope !== 'namespaced',
    sources,
    workflows: [],
  };
}

function createdObjects(draft: ControllerDraft, type: ResourceClass, calls: OwnerCall[]): CreatedObject[] {
  const creations = draft.creations.filter((created) => sameType(created.type, type));
  // A reference that is on none of them may be added after the create, or on a path that was not followed to it.
  const adoptions = calls.filter(
    ({ node, owning }) =>
      mayBeSameType(owning.owner, draft.primary) &&
      sameType(owning.child, type) &&
      !creations.some(({ references }) => references.includes(node)),
  );
  const objects = creations.map((created): CreatedObject => {
    const { references } = created;
    const object = storedObject(created, creations, type.kind);
    if (object.ownerReference === undefined || (object.ownerReference && !object.plainOwner)) return object;
    const own = calls.filter(({ node }) => references.includes(node));
    const isForAnother =
      own.length > 0 && !own.some(({ owning }) => mayBeSameType(owning.owner, draft.primary));
    if (isForAnother || adoptions.some(({ makeController }) => !makeController))
      return { ...object, ownerReference: undefined, plainOwner: undefined };
    const [call, ...others] = new Map(
      (own.length > 0 ? own : adoptions).map((each) => [each.node, each]),
    ).values();
    if (!call) return object;
    const plainOwner =
      others.length === 0 ? { location: call.owning.location, fix: call.makeController } : {};
    return { ...object, ownerReference: true, plainOwner };
  });
  return distinct(objects);
}
