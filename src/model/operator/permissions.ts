// What a running operator needs of its roles.
import type { RequestCount } from '../../protocol/requests';
import type { Source, State } from '../../protocol/state';
import { type Permission, SELF_REVIEW } from '../rbac';
import { holdsKindOf, primarySourceOf } from './topology';

type Request = Pick<RequestCount, 'verb' | 'group' | 'plural' | 'subresource' | 'namespace'>;

/** The first replica creates the lease. JOSDK refuses to start without these three, whichever it goes on to use. */
const LEASE_VERBS = ['get', 'create', 'update'];

export function permissionOf({ verb, group, plural, subresource, namespace }: Request): Permission {
  return { verb, group, resource: subresource ? `${plural}/${subresource}` : plural, namespace };
}

/**
 * What the requests so far need on the operator's own cluster, and what the same work needs for a primary elsewhere.
 * `homesOf` gives the namespaces in which a source of primaries has had any.
 */
export function neededPermissions(
  state: State,
  requests: readonly RequestCount[],
  homesOf: (source: Source) => ReadonlySet<string>,
): Permission[] {
  const sources = state.sources.filter(({ server }) => !server);
  const ofPrimaries = state.controllers.flatMap((controller) => primarySourceOf(state, controller) ?? []);
  const reachOf = (request: RequestCount): (string | undefined)[] => {
    const { namespace, verb } = request;
    const caches = sources.filter((source) => holdsKindOf(source, request));
    if (!namespace || (caches.length > 0 && (verb === 'list' || verb === 'watch'))) return [namespace];
    const followed = ofPrimaries.flatMap((source) =>
      // What a cluster-scoped primary manages may be wherever the operator watches for it.
      source.type.namespaced === false ? caches : homesOf(source).has(namespace) ? [source] : [],
    );
    return [namespace, ...followed.flatMap(({ namespaces }) => namespaces ?? [undefined])];
  };
  const sent = requests
    .filter(({ server, plural }) => !server && !SELF_REVIEW.test(plural))
    .flatMap((request): Request[] =>
      state.leadership && request.group === 'coordination.k8s.io' && request.plural === 'leases'
        ? [request.verb, ...LEASE_VERBS].map((verb) => ({ ...request, verb }))
        : reachOf(request).map((namespace) => ({ ...request, namespace })),
    );
  return [...sent, ...sources.flatMap(requestsOfInformers)].map(permissionOf);
}

/** They may have begun before the probe. One that streams its first list falls back on a plain list. */
function requestsOfInformers({ kind, type: { group, plural, namespaced }, informers }: Source): Request[] {
  if (kind !== 'informer' || group === undefined || !plural) return [];
  return informers.flatMap(({ namespace }) =>
    ['list', 'watch'].map((verb) => ({
      verb,
      group,
      plural,
      namespace: namespaced === false ? undefined : namespace,
    })),
  );
}
