import type { KindUse, KindUses, Read } from '../../model/wiring';
import type { ControllerDraft } from './runtime/controllers';
import type { Runtime } from './runtime/runtime';

export function controllerUses(draft: ControllerDraft, runtime: Runtime): KindUses {
  const remote = runtime.mayBeRemote(draft.manager);
  const watches = draft.watches.flatMap(({ type, location, role, conditional, foreign }): KindUse[] => {
    const as = role === 'primary' ? 'primary' : 'secondary';
    return type ? [{ action: 'watch', as, type, location, conditional, foreign: foreign || remote }] : [];
  });
  return { uses: watches, watchesComplete: false, requestsComplete: false, requeues: [] };
}

export function otherUses(runtime: Runtime): KindUse[] {
  const { indexes, managers, reads } = runtime;
  const remoteReads = new Set(
    [...managers.values()]
      .flatMap((manager) => (runtime.mayBeRemote(manager) ? manager.cachedReads : []))
      .map(({ location }) => location),
  );
  const read = ({ type, location, verb, from }: Read): KindUse[] =>
    type && from === 'cache' && !remoteReads.has(location)
      ? [{ action: 'read', verb: verb === 'Get' ? 'get' : 'list', from, type, location }]
      : [];
  return [
    ...indexes.registrations.flatMap(({ type, location, manager, inOtherCluster }): KindUse[] => {
      const foreign = inOtherCluster || runtime.mayBeRemote(manager);
      return type ? [{ action: 'watch', as: 'index', type, location, foreign }] : [];
    }),
    ...reads.flatMap(read),
  ];
}
