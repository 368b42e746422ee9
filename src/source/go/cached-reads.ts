// Whether a read goes through a manager's cache, once the whole module has run.
import { memoized } from '../../model/memoized';
import type { KindUse, ReadUse, ResourceClass } from '../../model/wiring';
import { operatorFiles } from './evaluate-module';
import { isCall, optionsOf, type Value } from './evaluator/values';
import type { GoModule, Project } from './project/project';
import type { Manager } from './runtime/managers';
import type { Runtime } from './runtime/runtime';
import type { NotedUse } from './runtime/uses';

const listsUncached = /DisableFor|DisableCacheFor|UncachedObjects/;
const writtenInPlace = /(For|Objects):\s+\[\]\w+\.Object\{/;
const replacesClient = /\bNew(Client|Cache)(:| =) |\bClientBuilder:|\.Reader = /;
const makesReader = /\bGetAPIReader\(|[cC]lient\.New(WithWatch)?\(/;

/** For the uses of one controller, or those outside any. It gives one object for all uses that are alike. */
export function withCache(runtime: Runtime, module: GoModule, all: NotedUse[]): (noted: NotedUse) => KindUse {
  const limitedBy = memoized((manager: Manager | undefined) => {
    const limitsOf = memoized((type: ResourceClass) => ({
      ...manager?.extentOf(type),
      selector: manager?.selectorOf(type),
    }));
    return memoized((use: ReadUse): KindUse => ({ ...use, ...limitsOf(use.type) }));
  });
  const ofClient = memoized((client: Value | undefined) => {
    const manager = runtime.clients.managerOf(client);
    return {
      isManagers: runtime.clients.origins(client).every((origin) => isCall(origin, 'GetClient')),
      limited: limitedBy(manager),
    };
  });
  const cached = memoized((use: ReadUse): KindUse => ({ ...use, from: 'cache' }));
  const isListed = memoized((type: ResourceClass) => mayBeUncached(type, runtime.m.project, module));
  const hasReaders = memoized(
    (within: GoModule) => operatorFiles(runtime.m.project, within, makesReader).length > 0,
  );
  const eitherWay = memoized((use: ReadUse): KindUse => ({ ...use, from: undefined }));
  const throughReader = new Set(
    all.filter((each) => readsReaderField(each, runtime)).map(({ node }) => node),
  );
  return ({ use, client, object, draft, node }) => {
    if (use.action !== 'read') return use;
    if (use.from === 'cache' && throughReader.has(node)) return eitherWay(use);
    if (use.from !== undefined) return use.from === 'cache' ? ofClient(client).limited(use) : use;
    // The client or its manager's options cannot be traced, but nothing in the module may take the read past the cache.
    if (!object || !optionsOf(object).every((each) => runtime.kinds.of(each)) || runtime.managers.size === 0)
      return use;
    if (!ofClient(client).isManagers && (!draft || hasReaders(module))) return use;
    return isListed(use.type) ? use : cached(use);
  };
}

/** A field that is given an API reader often has the cached client as a fallback, by a test that cannot be decided. */
function readsReaderField({ use, node, client }: NotedUse, { clients }: Runtime): boolean {
  return (
    use.action === 'read' &&
    use.from === 'server' &&
    node.field('function')?.field('operand')?.type === 'selector_expression' &&
    clients.origins(client).some((origin) => isCall(origin, 'GetAPIReader'))
  );
}

function mayBeUncached({ kind }: ResourceClass, project: Project, module: GoModule): boolean {
  const filesWith = (pattern: RegExp): string[] => operatorFiles(project, module, pattern);
  // A list that is not written in place may hold any kind.
  const mayBeListed = (file: string): boolean =>
    project.holds(file, `\\b${kind}\\{`) || !project.holds(file, writtenInPlace);
  return filesWith(replacesClient).length > 0 || filesWith(listsUncached).some(mayBeListed);
}
