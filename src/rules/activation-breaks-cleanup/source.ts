import { dependentsOf } from '../../model/wiring-locate';
import { aboutDependent, nameOf } from '../../model/wiring-subjects';
import { controllerRule, isFrom, kindOf, type SourceRule, withArticle } from '../engine/source/common';

export const source: SourceRule = controllerRule('activation-breaks-cleanup', function* (controller) {
  const { version } = controller.framework;
  if (!version || !isFrom(controller, '4.6.0') || isFrom(controller, '4.7.1')) return;
  for (const dependent of dependentsOf(controller)) {
    const { traits, conditions } = dependent;
    if (!conditions.activation || !traits?.deletes || traits.garbageCollected) continue;
    yield {
      severity: 'error',
      message:
        `JOSDK ${version} registers the event source of ${nameOf(dependent)} only during a reconcile, because of its ` +
        `activation condition. If ${withArticle(kindOf(controller))} is deleted before one has run, as after a restart, cleanup ` +
        'throws and its finalizer stays. Upgrade to JOSDK 4.7.1 or later.',
      location: conditions.activation.location,
      related: [
        [dependent.location, `${nameOf(dependent)} deletes its ${kindOf(dependent)} during cleanup.`],
      ],
      subject: aboutDependent(dependent, 'activation'),
    };
  }
});
