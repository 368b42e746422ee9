import { type Group, groupsOf } from '../../model/groups';
import { parseKey } from '../../model/keys';
import { isOwnedBy, kindOf, nodesOf, subjectOfMapper } from '../../model/operator/topology';
import { listOf } from '../../model/wording';
import type { Owner } from '../../protocol/common';
import { type Evidence, type Link, type LiveFault, type LiveRule, SAMPLE } from '../engine/live/evidence';
import { failingPrimaries } from '../engine/live/failures';
import { unmappedObjects } from '../engine/live/unmapped-objects';

/** The garbage collector needs a moment to remove the children of a primary that was deleted and made again. */
const COLLECTION_MS = 60_000;

interface Given {
  object: string;
  primary: string;
}

type Namesake = Given & { owner: Owner };

export const live: LiveRule = {
  async *check(evidence) {
    for (const link of evidence.links) {
      if (link.input.mapper?.kind !== 'owner') continue;
      const otherKind = await readsOtherKind(evidence, link);
      yield* otherKind ? [otherKind] : await takesNamesakes(evidence, link);
    }
  },
};

async function readsOtherKind(
  evidence: Evidence,
  { controller, source, input }: Link,
): Promise<LiveFault | undefined> {
  const ownerKind = input.mapper?.ownerKind;
  if (!ownerKind || !controller.type || ownerKind === controller.type.kind) return undefined;
  const lost = (await unmappedObjects(evidence)).filter((each) => each.input === input);
  if (lost.length === 0) return undefined;
  const objects = lost.map(({ key }) => key);
  return {
    severity: 'error',
    message: `The mapper for ${source.type.kind} looks for owners of kind ${ownerKind}, but ${controller.name} reconciles ${kindOf(controller)}. It gives ${listOf(objects)} to no primary, so lookups miss it and changes to it trigger nothing. Give the mapper ${kindOf(controller)} as its owner type.`,
    subject: {
      ...subjectOfMapper(controller, source),
      primaries: lost.map(({ primary }) => primary),
      objects,
    },
  };
}

async function takesNamesakes(evidence: Evidence, link: Link): Promise<LiveFault[]> {
  const found: Namesake[] = [];
  for (const given of await suspects(evidence, link)) {
    const owner = await strangeOwner(evidence, link, given);
    if (owner) found.push({ ...given, owner });
  }
  found.sort((a, b) => a.object.localeCompare(b.object));
  return groupsOf(found, ({ owner }) => owner.kind).map((group) => namesakeFault(link, group));
}

function namesakeFault({ controller, source }: Link, found: Group<Namesake>): LiveFault {
  const [first] = found;
  const kind = kindOf(controller);
  const [owner, advice] =
    first.owner.kind === kind
      ? [
          `an earlier ${kind} of that name (uid ${first.owner.uid})`,
          'Delete the object, or correct its owner reference.',
        ]
      : [
          `${first.owner.kind} ${first.owner.name}`,
          `Use a mapper that checks the owner's kind, such as Mappers.fromOwnerType(${kind}.class).`,
        ];
  return {
    severity: 'warning',
    message: `The mapper gives ${source.type.kind} ${first.object} to ${kind} ${first.primary}, but its owner is ${owner}. Lookups for ${first.primary} return an object that is not its own, or fail because they find two. ${advice}`,
    subject: {
      ...subjectOfMapper(controller, source),
      primaries: found.map(({ primary }) => primary),
      objects: found.map(({ object }) => object),
    },
  };
}

async function suspects(evidence: Evidence, { controller, source }: Link): Promise<Given[]> {
  const uidOf = (primary: string) => evidence.history.latestRun(controller.name, primary)?.run.uid;
  const mapped = evidence.history
    .latestEvents(source.id, controller.name)
    .flatMap(({ action, key, owners, primaries }) =>
      (action === 'delete' || !owners ? [] : (primaries ?? []))
        .filter(
          (primary) => uidOf(primary) !== undefined && !owners?.some(({ uid }) => uid === uidOf(primary)),
        )
        .map((primary) => ({ object: key, primary })),
    );
  const given = mapped.slice(0, SAMPLE);
  const failing = (await failingPrimaries(evidence)).filter((each) => each.controller === controller);
  for (const { primary } of failing.slice(0, SAMPLE)) {
    const members = (await evidence.indexed(source, primary.key)) ?? [];
    if (members.length <= SAMPLE) given.push(...members.map((object) => ({ object, primary: primary.key })));
  }
  return given;
}

/** The owner that has the primary's name and is not the primary. */
async function strangeOwner(evidence: Evidence, link: Link, given: Given): Promise<Owner | undefined> {
  const { controller, source } = link;
  const [stored, primary] = await Promise.all([
    evidence.stored(source, given.object),
    evidence.primary(controller, given.primary),
  ]);
  if (!stored?.owners || stored.deletionTimestamp || !primary?.uid) return undefined;
  if (stored.owners.some(({ uid }) => uid === primary.uid)) return undefined;
  const owner = stored.owners.find(({ name }) => name === parseKey(given.primary).name);
  if (!owner) return undefined;
  if (isOwnedBy(stored.owners, controller, given.primary)) {
    return evidence.hasLasted(`orphan ${source.id} ${stored.uid}`, COLLECTION_MS) ? owner : undefined;
  }
  // The Pods of a StatefulSet that is named after the primary map to it by luck, and operators rely on that.
  // It is a fault where the primary has objects of this kind itself.
  if (nodesOf(controller).some((node) => node.source === source.id)) return owner;
  for (const member of ((await evidence.indexed(source, given.primary)) ?? []).slice(0, SAMPLE)) {
    if (isOwnedBy((await evidence.stored(source, member))?.owners, controller, given.primary)) return owner;
  }
  return undefined;
}
