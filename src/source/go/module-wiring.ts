import type { ControllerWiring, NameUse, SourceWiring, Wiring } from '../../model/wiring';
import type { GoController, GoKind, GoModuleWiring } from '../../model/wiring-go';
import { evaluateModule } from './evaluate-module';
import { present } from './evaluator/values';
import type { GoModule, Project } from './project/project';
import { readClientGo } from './runtime/client-go';
import type { ControllerDraft } from './runtime/controllers';
import { calleeName } from './runtime/edits';
import { readPermissions } from './runtime/permissions';
import type { Runtime } from './runtime/runtime';

export function moduleWiring(project: Project, module: GoModule): Wiring {
  const runtime = evaluateModule(project, module);
  const { drafts } = runtime.controllers;
  const tolerant = module.files.some((file) => project.text(file).includes('indexer conflict'));
  const go: GoModuleWiring = {
    clientGo: readClientGo(module),
    controllers: drafts.map(plainController),
    reads: distinct(runtime.reads),
    cacheSelectors: [...runtime.managers.values()].flatMap((manager) => manager.cacheSelectors()),
    indexes: distinct(runtime.indexes).map((index) => (tolerant ? { ...index, repeats: undefined } : index)),
    indexesKnown: indexesKnown(project, module, runtime),
    assertions: distinct(runtime.callbacks.assertions),
    ownings: distinct(runtime.ownings),
    labelTerms: distinct(runtime.selectors.terms),
    permissions: drafts.length > 0 ? readPermissions(project, module) : undefined,
  };
  return {
    controllers: drafts.map((draft) => sharedController(draft, module)),
    selectors: distinct(runtime.selectors.uses),
    names: distinct(indexNames(go)),
    controllerRuntime: { modules: [go] },
  };
}

/** A function that runs several times says the same thing each time. */
function distinct<T>(items: T[]): T[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}

function plainController({
  name,
  primary,
  watches,
  needsNamespace,
  creations,
}: ControllerDraft): GoController {
  return {
    name,
    primary,
    watches,
    needsNamespace,
    creations: distinct(creations.map(({ kind, location, owner }) => ({ kind, location, owner }))),
  };
}

function indexesKnown(project: Project, module: GoModule, runtime: Runtime): GoModuleWiring['indexesKnown'] {
  const mention = /\bIndexField\b|\bAddIndexers\(/;
  const unseen = module.files
    .filter((file) => mention.test(project.text(file)))
    .map((file) => project.parse(file))
    .some(
      (file) =>
        file.broken ||
        [...file.root.holding(/\b(IndexField|AddIndexers)\b/)].some(
          (node) =>
            node.type === 'selector_expression' &&
            /^(IndexField|AddIndexers)$/.test(node.field('field')?.text ?? '') &&
            node.enclosing('method_declaration')?.field('name')?.text !== 'IndexField' &&
            !runtime.indexCalls.has(node.parent!),
        ),
    );
  if (unseen || runtime.m.incomplete) return 'no';
  return [...runtime.managers.values()].some(({ escaped }) => escaped) ? 'partly' : 'all';
}

function indexNames({ reads, indexes, indexesKnown: known }: GoModuleWiring): NameUse[] {
  return reads.flatMap(({ verb, from, kind, fieldSelectors }) => {
    if (verb !== 'List' || from !== 'cache' || !kind) return [];
    const relevant = indexes.filter((index) => !index.kind || index.kind.id === kind.id);
    const candidates = relevant.flatMap(({ field, location }) =>
      field === undefined ? [] : [{ name: field, location }],
    );
    const advice = `Register it with mgr.GetFieldIndexer().IndexField for ${kind.kind}, or list through mgr.GetAPIReader().`;
    const complete = known === 'all' && candidates.length === relevant.length;
    return (fieldSelectors.at(-1)?.terms ?? [])
      .filter(({ negated }) => !negated)
      .map(({ field, location, literal }): NameUse => ({
        of: 'index',
        name: field,
        location,
        literal,
        candidates,
        complete,
        within: kind.kind,
        advice,
      }));
  });
}

/** The controller as the rules and features that serve both languages see it. */
function sharedController(draft: ControllerDraft, module: GoModule): ControllerWiring {
  const reconciler = draft.reconciler && present(draft.reconciler);
  const type = reconciler?.kind === 'struct' ? reconciler.type : undefined;
  const sources = new Map<string, SourceWiring>();
  const add = (
    kind: GoKind | undefined,
    location: SourceWiring['location'],
    mapper?: SourceWiring['mapper'],
  ) => {
    if (!kind || sources.has(kind.id)) return;
    const creates = distinct(
      draft.creations.filter((each) => each.kind?.id === kind.id).map(({ object }) => object),
    );
    sources.set(kind.id, {
      kind: kind.kind,
      type: kind,
      informer: true,
      location,
      mapper,
      labelSelector: draft.manager?.labelSelector(kind),
      creates,
    });
  };
  for (const { kind, location, verb, owners, targets } of draft.watches)
    add(
      kind,
      location,
      verb === 'For' ? undefined : { strategy: owners ? 'owner' : 'custom', location, targets },
    );
  for (const { kind, read } of draft.cached.values()) add(kind, read.location);
  return {
    name: draft.name || undefined,
    className: type?.spec ? type.id : undefined,
    kind: draft.primary?.kind,
    location: (type?.spec?.field('name') ?? calleeName(draft.node)).location,
    framework: { name: 'controller-runtime', buildFile: module.file },
    primary: draft.primary,
    sources: [...sources.values()],
    workflows: [],
  };
}
