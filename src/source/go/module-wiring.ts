import type { Permissions, ResourceClass, Wiring } from '../../model/wiring';
import { sameType } from '../../model/wiring-types';
import { startOf } from '../gaps';
import { describeController } from './controller-wiring';
import { distinct } from './distinct';
import { evaluateModule } from './evaluate-module';
import { indexTables, indexUses } from './index-names';
import type { GoModule, Project } from './project/project';
import { readClientGo } from './runtime/client-go';
import type { Runtime } from './runtime/runtime';

/** All that depends on Go code alone. Permissions also come from YAML, which changes without it. */
export type ModuleWiring = Partial<Wiring> & Pick<Permissions, 'informers'>;

export function moduleWiring(project: Project, module: GoModule): ModuleWiring {
  const runtime = evaluateModule(project, module);
  const { drafts } = runtime.controllers;
  const client = readClientGo(module);
  const gaps = project.syntaxErrors(module);
  if (runtime.m.exhausted) {
    const message = `Part of the module ${module.path} is too long to evaluate.`;
    gaps.push({ cause: 'budget', message, location: startOf(module.file) });
  }
  return {
    controllers: drafts.map((draft) => ({ ...describeController(draft, runtime.ownerCalls, module), gaps })),
    gaps,
    factories: distinct(runtime.factories.locations),
    selectors: distinct(runtime.selectors.uses),
    labelTerms: distinct(runtime.selectors.terms),
    names: distinct(indexUses(project, module, runtime)),
    nameTables: distinct(indexTables(project, module, runtime)),
    ownings: distinct(runtime.ownerCalls.flatMap(({ owning, guarded }) => (guarded ? [] : [owning]))),
    reads: distinct(runtime.reads),
    cacheSelectors: [...runtime.managers.values()].flatMap((manager) => manager.cacheSelectors()),
    assertions: distinct(runtime.callbacks.assertions),
    informers: drafts.length > 0 ? informersOf(runtime) : [],
    lateInformers: distinct(runtime.factories.lateInformers),
    clients: client && [client],
  };
}

/** The first thing that starts an informer in the operator's own cluster, for each type. */
function informersOf(runtime: Runtime): Permissions['informers'] {
  const { controllers, indexes, managers, reads } = runtime;
  const watches = controllers.drafts
    .filter(({ manager }) => !runtime.mayBeRemote(manager))
    .flatMap((draft) => draft.watches.filter(({ foreign }) => !foreign));
  const registrations = indexes.registrations.filter(
    ({ manager, inOtherCluster }) => !inOtherCluster && !runtime.mayBeRemote(manager),
  );
  const remoteReads = new Set(
    [...managers.values()]
      .flatMap((manager) => (runtime.mayBeRemote(manager) ? manager.cachedReads : []))
      .map(({ location }) => location),
  );
  const isOptional = (type: ResourceClass): boolean => {
    const own = watches.filter((watch) => sameType(watch.type, type));
    return own.length > 0 && own.every(({ conditional }) => conditional);
  };
  const uses = [
    ...watches.map((use) => ({ ...use, verb: 'watch' as const })),
    ...registrations.map((use) => ({ ...use, verb: 'index' as const })),
    ...reads.filter(({ from, location }) => from === 'cache' && !remoteReads.has(location)),
  ];
  const first = new Map<string, Permissions['informers'][number]>();
  for (const { type, location, verb } of uses)
    if (type && !first.has(type.id))
      first.set(type.id, { type, location, startedBy: verb, optional: isOptional(type) });
  return [...first.values()];
}
