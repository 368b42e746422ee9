import type { GoModuleWiring } from '../../../model/wiring-go';
import { type Fault, mayBeSameKind, sameKind } from './common';

export function* mapperKeyNotSet({ controllers, ownings }: GoModuleWiring): Iterable<Fault> {
  for (const { name, primary, watches, creations } of controllers) {
    for (const watch of watches) {
      const { kind, owners } = watch;
      if (!kind || !owners || !primary) continue;
      if (watches.some((other) => other !== watch && other.verb !== 'For' && mayBeSameKind(other.kind, kind)))
        continue;
      // When some objects of the kind are owned, leaving another without an owner may be meant.
      const created = creations.filter((each) => sameKind(each.kind, kind));
      if (!created.every(({ owner }) => owner === 'none' || (owner === 'plain' && owners === 'controller')))
        continue;
      const setElsewhere = ownings.filter(
        ({ owner, child }) => mayBeSameKind(owner, primary) && sameKind(child, kind),
      );
      if (setElsewhere.some(({ makeController }) => !makeController || owners === 'any')) continue;
      for (const { owner, location } of created) {
        const plain = owner === 'plain' && setElsewhere.length === 1 ? setElsewhere[0] : undefined;
        yield {
          severity: 'warning',
          message:
            `This ${kind.kind} is created ${owner === 'none' ? 'without an owner reference' : 'with an owner that is not its controller'}, ` +
            `so Owns will map it to no ${primary.kind}, and changing or deleting it will trigger no reconcile. ` +
            `Call SetControllerReference before creating it${owner === 'plain' ? ', or pass builder.MatchEveryOwner to Owns' : ''}.`,
          location: plain?.location ?? location,
          related: [{ location: watch.location, message: `The ${name} controller owns ${kind.kind} here.` }],
          fixes: plain?.makeController && [plain.makeController],
          subject: { controller: name, kind: kind.kind, part: 'mapper' },
        };
      }
    }
  }
}
