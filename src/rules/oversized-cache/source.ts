import type { KindUse } from '../../model/wiring';
import { kindTable } from '../../model/wiring-kinds';
import { isCheckable } from '../../model/wiring-subjects';
import { type Fault, type SourceRule, wiringRule } from '../engine/source/common';

/** Kinds of which every cluster has many that are nothing to do with the operator. */
const plentiful = ['Secret', 'ConfigMap', 'Pod', 'Service'];

export const source: SourceRule = wiringRule('oversized-cache', ({ operatorUses, controllers }) =>
  operatorUses.flatMap(({ buildFile, uses }) => {
    const own = controllers.filter(({ framework }) => framework.buildFile === buildFile);
    const isKnown =
      own.length > 0 && own.every((each) => isCheckable(each) && each.kinds?.builtInWatchesComplete);
    return isKnown ? [...faultsIn([...own.flatMap(({ kinds }) => kinds?.uses ?? []), ...uses])] : [];
  }),
);

function* faultsIn(uses: KindUse[]): Iterable<Fault> {
  for (const { type, watches, reads } of kindTable(uses.filter(({ foreign }) => !foreign))) {
    const read = reads.find(({ unlimited }) => unlimited);
    if (!read || type.group !== '' || !plentiful.includes(type.kind)) continue;
    if (watches.some(({ metadataOnly }) => !metadataOnly)) continue;
    const need = watches[0] ? 'the operator watches only their metadata' : 'no controller watches them';
    yield {
      severity: 'hint',
      message:
        `This read goes through the cache, which will then hold every ${type.kind} in the cluster, although ${need}. ` +
        `Memory will grow with the cluster. List ${type.kind} in client.CacheOptions.DisableFor, or select by a label in cache.Options.ByObject.`,
      location: read.location,
      related: [[watches[0]?.location, 'The metadata is watched here.']],
      subject: { kind: type.kind },
    };
  }
}
