import type { ObjectSummary } from '../../protocol/objects';
import { type Evidence, primaryIndexOf, SAMPLE } from './evidence';
import { hasPrimary, isOwnedBy, type OwnObject, ownObjects } from './own-objects';

/** An informer stores an object first, and maps it a moment later on another thread. */
const MAPPING_LAG_MS = 3000;

export interface Unmapped extends OwnObject {
  stored: ObjectSummary;
}

/** A sample of the objects that reached the cache, and that the mapper does not give to the primary that wrote them. */
export function unmappedObjects(evidence: Evidence): Promise<Unmapped[]> {
  return evidence.once('unmapped objects', async () => {
    const unmapped: Unmapped[] = [];
    for (const object of ownObjects(evidence).flatMap((group) => group.slice(0, SAMPLE))) {
      const stored = await evidence.stored(object.source, object.key);
      if (!stored) continue;
      const mapped = await isMapped(evidence, object, stored);
      if (mapped) object.own.cleared = true;
      else if (
        mapped === false &&
        (await hasPrimary(evidence, object)) &&
        isPastLag(evidence, object, stored)
      ) {
        unmapped.push({ ...object, stored });
      }
    }
    return unmapped;
  });
}

async function isMapped(
  evidence: Evidence,
  object: OwnObject,
  stored: ObjectSummary,
): Promise<boolean | undefined> {
  const { controller, source, sources, input, key, primary, own } = object;
  if (!input || input.reverseMapper) return undefined;
  if (primaryIndexOf(source)) {
    const indexed = await Promise.all(sources.map((each) => evidence.indexed(each, primary)));
    if (indexed.some((members) => members?.includes(key))) return true;
    // Code that reads an object by its key, such as one that all primaries share, does not need it mapped.
    const readByKey = own.run.lookups.some(({ via, tried }) => via === 'key' && tried.includes(key));
    return indexed.includes(undefined) || readByKey ? undefined : false;
  }
  if (input.mapper?.kind !== 'owner' || sources.length > 1) return undefined;
  const others = controller.inputs.filter((each) => each !== input && each.source === source.id);
  if (others.length > 0) return undefined;
  return isOwnedBy(
    stored.owners?.filter((owner) => owner.controller || !input.mapper?.controllerOnly),
    controller,
    primary,
  );
}

function isPastLag(
  evidence: Evidence,
  { source, controller, key }: OwnObject,
  stored: ObjectSummary,
): boolean {
  const event = evidence.history.latestEvent(source.id, controller.name, key);
  // The probe records an event after its mapping, and the history was read before the index.
  if (event && event.action !== 'delete' && event.resourceVersion === stored.resourceVersion) return true;
  return evidence.hasLasted(`unmapped ${source.id} ${key}`, MAPPING_LAG_MS);
}
