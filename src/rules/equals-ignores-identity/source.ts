import { dependentsOf } from '../../model/wiring-locate';
import { aboutSource, nameOf } from '../../model/wiring-subjects';
import { sameType } from '../../model/wiring-types';
import { controllerRule, kindOf, type SourceRule, withArticle } from '../engine/source/common';

export const source: SourceRule = controllerRule('equals-ignores-identity', function* (controller) {
  for (const source of controller.sources) {
    const { type } = source;
    if (!type?.blindEquals || controller.sources.find((other) => sameType(other.type, type)) !== source)
      continue;
    const bulk = dependentsOf(controller).find((each) => each.traits?.bulk && sameType(each.type, type));
    const lookup = controller.lookups?.find(
      (each) => each.plural && !each.direct && sameType(each.type, type),
    );
    const { detail, location, fix } = type.blindEquals;
    const effect = bulk
      ? `${nameOf(bulk)} will see only one of those that are equal, create the others again and fail with 409.`
      : `${nameOf(controller)} will see only one of ${withArticle(kindOf(controller))}'s objects that are equal.`;
    const use = lookup?.location ?? source.location;
    yield {
      severity: (bulk ?? lookup) ? 'error' : 'warning',
      message: `equals of ${type.kind} ignores the name and the namespace, and JOSDK collects secondaries in a Set. ${effect} ${detail}`,
      location: location ?? use,
      related: [[location && use, `${nameOf(controller)} reads ${type.kind} objects here.`]],
      fixes: [fix],
      subject: aboutSource(source, 'equals'),
    };
  }
});
