import { type Group, groupsOf } from '../../../model/groups';
import type { OwnWrite } from '../../../model/operator/recent-history';
import { objectIdOf, succeeded, unhandledConflicts } from '../../../model/operator/streaks';
import { holdsKindOf, isOwnedBy, nodesOf } from '../../../model/operator/topology';
import type { Controller, Input, Source } from '../../../protocol/state';
import { type Evidence, SAMPLE } from './evidence';

/** An object that a reconcile wrote, with the source in which its controller expects to find it again. */
export interface OwnObject {
  own: OwnWrite;
  key: string;
  primary: string;
  controller: Controller;
  source: Source;
  input?: Input;
  /** Every source of its kind that the controller uses. Any of them may serve a lookup. */
  sources: Source[];
}

/**
 * Grouped by controller, source and node, newest first. An operator may write objects that it has no wish to
 * watch, so a write counts only with a sign that the controller expects it in a cache.
 */
export function ownObjects(evidence: Evidence): Group<OwnObject>[] {
  return evidence.once('own objects', () => {
    const objects = evidence.state.controllers.flatMap((controller) =>
      evidence.history.ownWrites(controller.name).flatMap((own): OwnObject[] => {
        const { write, run } = own;
        if (own.cleared) return [];
        const sources = sourcesFor(evidence, controller, own);
        const inputOf = (source: Source) => controller.inputs.find((input) => input.source === source.id);
        const source = sources.find((each) => expects(controller, each, inputOf(each), own));
        if (!source || !(succeeded(write) || conflicts(own))) {
          own.cleared = true;
          return [];
        }
        return [
          { own, key: write.key, primary: run.primary, controller, source, input: inputOf(source), sources },
        ];
      }),
    );
    return groupsOf(
      objects,
      ({ controller, source, own }) => `${controller.name} ${source.id} ${own.write.node}`,
    );
  });
}

/** A sample of those that the store lacks and whose primary still exists. */
export async function stillAbsent<T extends OwnObject>(evidence: Evidence, objects: T[]): Promise<T[]> {
  const absent: T[] = [];
  for (const object of objects.slice(0, SAMPLE)) {
    const stored = await Promise.all(object.sources.map((source) => evidence.stored(source, object.key)));
    if (stored.includes(undefined)) continue;
    if (stored.some(Boolean) || !(await hasPrimary(evidence, object))) object.own.cleared = true;
    else absent.push(object);
  }
  return absent;
}

export async function hasPrimary(
  evidence: Evidence,
  { controller, primary, own }: OwnObject,
): Promise<boolean> {
  const current = await evidence.primary(controller, primary);
  return current !== undefined && (!current.uid || !own.run.uid || current.uid === own.run.uid);
}

/** Whether the run failed because it tried to create this object. */
function conflicts({ write, run }: OwnWrite): boolean {
  return unhandledConflicts(run).some(({ key, plural }) => key === write.key && plural === write.plural);
}

function sourcesFor(evidence: Evidence, controller: Controller, { write, run }: OwnWrite): Source[] {
  const secondary = controller.inputs.filter(({ role }) => role === 'secondary');
  const ids = new Set([...secondary, ...run.lookups].map(({ source }) => source));
  return [...ids].flatMap((id) => {
    const source = evidence.source(id);
    return source && holdsKindOf(source, write) ? [source] : [];
  });
}

function expects(controller: Controller, source: Source, input: Input | undefined, own: OwnWrite): boolean {
  const { write, run } = own;
  const node = nodesOf(controller).find(({ name }) => name === write.node);
  if (node?.source && node.type?.kind === source.type.kind) return node.source === source.id;
  // A write does not say which cluster it went to.
  if (source.server !== undefined) return false;
  // A patch or an update may be a note on someone else's object, or release one, unless it follows a refused create.
  const creates = run.writes.some((each) => each.verb === 'create' && objectIdOf(each) === objectIdOf(write));
  if (!creates && write.verb !== 'apply') return false;
  const kind = input?.mapper?.kind;
  if (kind === 'owner' && !input?.reverseMapper && isOwnedBy(write.owners, controller, run.primary))
    return true;
  const lookups = run.lookups.filter((lookup) => lookup.source === source.id);
  if (lookups.some(({ tried }) => tried.includes(write.key))) return true;
  if (!succeeded(write)) return lookups.length > 0;
  const missed = lookups.some(({ via, foundCount }) => via === 'primaryIndex' && foundCount === 0);
  return creates && missed && (kind === 'owner' || kind === 'label' || kind === 'annotation');
}
