import { TokenBucket } from '../../../live/token-bucket';
import { exclusionOf } from '../../../model/operator/selection';
import { succeeded } from '../../../model/operator/streaks';
import { isOwnedBy, primaryIndexOf } from '../../../model/operator/topology';
import type { ObjectSummary } from '../../../protocol/objects';
import { type Evidence, SAMPLE } from './evidence';
import { hasPrimary, type OwnObject, ownObjects } from './own-objects';

/** An informer stores an object first, and maps it a moment later on another thread. */
const MAPPING_LAG_MS = 3000;
/** An object that has not reached the cache by now was deleted. */
const ARRIVAL_MS = 60_000;

/** How many updates of objects that were found in order are checked again, beyond the newest of each group. */
const RECHECKS = { burst: 100, msEach: 1000 };

export interface Unmapped extends OwnObject {
  stored: ObjectSummary;
}

/** A sample of the objects that reached the cache, and that the mapper does not give to the primary that wrote them. */
export function unmappedObjects(evidence: Evidence): Promise<Unmapped[]> {
  return evidence.once('unmapped objects', async () => {
    const unmapped: Unmapped[] = [];
    const rechecks = evidence.memory.carry(
      'rechecks',
      () => new TokenBucket(RECHECKS.burst, RECHECKS.msEach),
    );
    const affords = () => rechecks.take(1, evidence.state.now);
    for (const object of ownObjects(evidence).flatMap((group) => sampleOf(group, affords))) {
      // An object leaves the store before the index, so in this order a deletion cannot look like a fault.
      const indexed = await Promise.all(object.sources.map((each) => evidence.indexed(each, object.primary)));
      const stored = await evidence.stored(object.source, object.key);
      if (
        stored === null &&
        evidence.state.now - object.own.run.at > ARRIVAL_MS &&
        succeeded(object.own.write)
      ) {
        object.own.cleared = true;
      }
      if (!stored) continue;
      if (!isUnmapped(evidence, object, stored, indexed) || !(await hasPrimary(evidence, object)))
        object.own.cleared = true;
      else if (isPastLag(evidence, object, stored)) unmapped.push({ ...object, stored });
    }
    return unmapped;
  });
}

/**
 * The refused creates first, then the newest writes. One piece of code made them all, so the accepted writes past
 * the sample are let go: a busy operator would otherwise be asked about every object that it writes.
 */
function sampleOf(group: OwnObject[], affords: () => boolean): OwnObject[] {
  const held = group.filter(({ source, key, own }) => !exclusionOf(source, key, own.write.labels));
  // An owner mapper reads nothing else.
  for (const { own, input } of held)
    own.cleared ||= own.followsCleared && own.keptOwners && input?.mapper?.kind === 'owner';
  const accepted = held.filter(({ own }) => succeeded(own.write) && !own.cleared);
  for (const [place, { own }] of accepted.entries()) {
    if (place >= SAMPLE || (place > 0 && own.followsCleared && !affords())) own.cleared = true;
    own.followsCleared = false;
  }
  return [
    ...held.filter(({ own }) => !succeeded(own.write)),
    ...accepted.filter(({ own }) => !own.cleared),
  ].slice(0, SAMPLE);
}

/** `indexed` is what the primary index of each of its sources holds for the primary. */
function isUnmapped(
  evidence: Evidence,
  object: OwnObject,
  stored: ObjectSummary,
  indexed: (string[] | undefined)[],
): boolean {
  const { controller, source, sources, input, key, primary, own } = object;
  if (!input || input.reverseMapper) return false;
  if (primaryIndexOf(source)) {
    // Code that reads an object by its key, such as one that all primaries share, does not need it mapped.
    const readByKey = own.run.lookups.some(({ via, tried }) => via === 'key' && tried.includes(key));
    return !readByKey && indexed.every((members) => members?.includes(key) === false);
  }
  // With no index, only what an owner mapper returns can be worked out.
  const hasOtherMapper =
    sources.length > 1 || controller.inputs.some((each) => each !== input && each.source === source.id);
  if (input.mapper?.kind !== 'owner' || hasOtherMapper) return false;
  // The Go probe cannot tell whether a mapper reads only the controlling owner, but it sees what came of an event.
  const event = evidence.history.latestEvent(source.id, controller.name, key);
  if (event?.fate === 'unmapped' && event.resourceVersion === stored.resourceVersion) return true;
  const owners = stored.owners?.filter((owner) => owner.controller || !input.mapper?.controllerOnly);
  return !isOwnedBy(owners, controller, primary);
}

function isPastLag(
  evidence: Evidence,
  { source, controller, key }: OwnObject,
  stored: ObjectSummary,
): boolean {
  const event = evidence.history.latestEvent(source.id, controller.name, key);
  // The probe records an event after its mapping, and the history was read before the index.
  const wasMapped = !!event && event.action !== 'delete' && event.resourceVersion === stored.resourceVersion;
  if (wasMapped && (evidence.answersInOrder || !primaryIndexOf(source))) return true;
  const id = `unmapped ${source.id} ${key}`;
  // It may have been deleted between the readings of the store and the index, which a later frame would show.
  const isSeenAgain = evidence.ageOf(`${id} ${stored.resourceVersion}`) > 0;
  return evidence.hasLasted(id, MAPPING_LAG_MS) || (wasMapped && isSeenAgain);
}
