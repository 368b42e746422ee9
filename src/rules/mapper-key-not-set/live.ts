import { frameworkOf, type FrameworkProfile } from '../../model/frameworks';
import { groupsOf } from '../../model/groups';
import { isOwnedBy, kindOf, subjectOf } from '../../model/operator/topology';
import { listOf } from '../../model/wording';
import type { LiveRule } from '../engine/live/evidence';
import { type Unmapped, unmappedObjects } from '../engine/live/unmapped-objects';

export const live: LiveRule = {
  async *check(evidence) {
    const framework = frameworkOf(evidence.state);
    const unmapped = await unmappedObjects(evidence);
    for (const group of groupsOf(unmapped, (each) =>
      JSON.stringify([each.controller.name, each.source.id, each.own.write.node, advice(each, framework)]),
    )) {
      const [first] = group;
      const { controller, source, own } = first;
      // A mapper of the wrong scope or kind loses these objects too, and has a finding of its own.
      if (evidence.findingOn(source, controller)) continue;
      const objects = group.map(({ key }) => key);
      const primaries = group.map(({ primary }) => primary);
      yield {
        severity: 'error',
        message: `${kindOf(controller)} ${listOf(primaries)} writes ${source.type.kind} ${listOf(objects)}, which is in the cache, but the mapper does not give it to that primary. Lookups by primary miss it, and changes to it trigger no reconcile. ${advice(first, framework)}`,
        subject: { ...subjectOf(controller, source, own.write.node), part: 'mapper', primaries, objects },
      };
    }
  },
};

function advice({ input, stored, controller, primary }: Unmapped, framework: FrameworkProfile): string {
  const how = framework.words.setOwner ? ` with ${framework.words.setOwner}` : '';
  const mapper = input?.mapper;
  const kind = kindOf(controller);
  if (mapper?.kind === 'label' || mapper?.kind === 'annotation') {
    const keys = [mapper.nameKey, mapper.namespaceKey].flatMap((key) => (key ? [`"${key}"`] : []));
    return `Set the ${mapper.kind} ${keys.join(' and ') || 'that the mapper reads'} on the object, to name the ${kind}.`;
  }
  if (mapper?.kind !== 'owner') return 'Give the object what the mapper reads, or change the mapper.';
  if (!isOwnedBy(stored.owners, controller, primary)) {
    return `The mapper reads owner references, and the object has none to this ${kind}: add one${how}.`;
  }
  const owner = stored.owners?.find((each) => each.kind === kind);
  if ((mapper.controllerOnly ?? framework.mapsControllingOwner) && !owner?.controller) {
    return `The mapper reads only the controlling owner: make the ${kind} that owner${how}.`;
  }
  return mapper.ownerApiVersion && mapper.ownerApiVersion !== owner?.apiVersion
    ? `Its owner reference says ${owner?.apiVersion} and the mapper wants ${mapper.ownerApiVersion}: update the reference, or use a mapper that ignores the version.`
    : "Check that the mapper reads the owner reference and gives the primary's own namespace.";
}
