import type { DependentWiring, SourceWiring } from '../../model/wiring';
import { dependentsOf } from '../../model/wiring-locate';
import { aboutSource, nameOf } from '../../model/wiring-subjects';
import { controllerRule, kindOf, quote, type SourceRule, withArticle } from '../engine/source/common';

export const source: SourceRule = controllerRule(
  'missing-secondary-to-primary-mapper',
  function* (controller) {
    for (const source of controller.sources) {
      const { mapper, reverseMapper } = source;
      const kind = kindOf(source);
      const subject = aboutSource(source, 'mapper');
      const borrower = dependentsOf(controller).find((each) => losesMapper(each, source));
      if (mapper?.strategy === 'none') {
        yield {
          severity: 'error',
          message:
            `${source.dependent} neither creates its ${kind} nor is garbage-collected, so JOSDK cannot tell which ` +
            `${kindOf(controller)} ${withArticle(kind)} belongs to, and throws when it makes the event source. ` +
            `Implement SecondaryToPrimaryMapper<${kind}>, or share a source with useEventSourceWithName.`,
          location: mapper.location,
          related: [[controller.location, `${nameOf(controller)} uses this dependent.`]],
          subject,
        };
      } else if (mapper?.byDefault && borrower?.ownMapper) {
        yield {
          severity: 'warning',
          message:
            `${nameOf(borrower)} uses the event source ${quote(source.name ?? '')}, so JOSDK never calls this mapper. That source goes by ` +
            `owner reference, and will not find ${withArticle(kind)} without one. Give the mapper to the source with withSecondaryToPrimaryMapper.`,
          location: borrower.ownMapper,
          related: [[mapper.location, 'This source has no mapper of its own.']],
          subject,
        };
      } else if (mapper?.byDefault && reverseMapper && !source.filtered) {
        // The default mapper cannot name a cluster-scoped owner of a namespaced object, whatever references are set.
        const misfit = controller.primary?.scope === 'cluster' && source.type?.scope === 'namespaced';
        if (source.mayBeOwned && !misfit) continue;
        yield {
          severity: 'warning',
          message:
            `This ${kind} informer has a primary-to-secondary mapper, which serves lookups only. Events still go by ` +
            (misfit
              ? `the default mapper, which cannot name a cluster-scoped ${kindOf(controller)}, `
              : 'owner reference, and none is set, ') +
            `so a change to ${withArticle(kind)} will not trigger ${nameOf(controller)}. Add withSecondaryToPrimaryMapper.`,
          location: mapper.location,
          related: [[reverseMapper.location, 'This mapper is used for lookups, not for events.']],
          subject,
        };
      }
    }
  },
);

/** It has a mapper for objects that it gives no owner, and borrows a source that goes by owner. */
function losesMapper(
  { ownMapper, borrows, traits }: DependentWiring,
  { name, mapper }: SourceWiring,
): boolean {
  return (
    ownMapper !== undefined &&
    borrows !== undefined &&
    borrows.name === name &&
    mapper?.strategy === 'owner' &&
    traits?.creates === false
  );
}
