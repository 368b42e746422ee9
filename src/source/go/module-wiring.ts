import type { Permissions, Wiring } from '../../model/wiring';
import { describeController } from './controller-wiring';
import { distinct } from './distinct';
import { evaluateModule } from './evaluate-module';
import { indexTables, indexUses } from './index-names';
import type { GoModule, Project } from './project/project';
import { readClientGo } from './runtime/client-go';
import { readPermissions } from './runtime/permissions';
import type { Runtime } from './runtime/runtime';

export function moduleWiring(project: Project, module: GoModule): Partial<Wiring> {
  const runtime = evaluateModule(project, module);
  const { drafts } = runtime.controllers;
  const client = readClientGo(module);
  const rbac = drafts.length > 0 ? readPermissions(project, module) : undefined;
  return {
    controllers: drafts.map((draft) => describeController(draft, runtime.ownerCalls, module)),
    selectors: distinct(runtime.selectors.uses),
    labelTerms: distinct(runtime.selectors.terms),
    names: distinct(indexUses(project, module, runtime)),
    nameTables: distinct(indexTables(project, module, runtime)),
    ownings: distinct(runtime.ownerCalls.flatMap(({ owning, guarded }) => (guarded ? [] : [owning]))),
    reads: distinct(runtime.reads),
    cacheSelectors: [...runtime.managers.values()].flatMap((manager) => manager.cacheSelectors()),
    assertions: distinct(runtime.callbacks.assertions),
    permissions: rbac && [{ ...rbac, informers: informersOf(runtime) }],
    clients: client && [client],
  };
}

/** The first thing that makes the manager start an informer, for each type. */
function informersOf({ controllers, indexes, reads }: Runtime): Permissions['informers'] {
  const uses = [
    ...controllers.drafts
      .flatMap(({ watches }) => watches)
      .map((use) => ({ ...use, verb: 'watch' as const })),
    ...indexes.registrations.map((use) => ({ ...use, verb: 'index' as const })),
    ...reads.filter(({ from }) => from === 'cache'),
  ];
  const first = new Map<string, Permissions['informers'][number]>();
  for (const { type, location, verb } of uses)
    if (type && !first.has(type.id)) first.set(type.id, { type, location, startedBy: verb });
  return [...first.values()];
}
