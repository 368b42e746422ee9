import { dependentsOf } from '../../model/wiring-locate';
import { aboutDependent, nameOf } from '../../model/wiring-subjects';
import { controllerRule, kindOf, type SourceRule, withArticle } from '../engine/source/common';

export const source: SourceRule = controllerRule('reconcile-failing', function* (controller) {
  for (const dependent of dependentsOf(controller)) {
    if (!dependent.throwsWhenOff) continue;
    const { field, location } = dependent.throwsWhenOff;
    const [name, kind] = [nameOf(dependent), kindOf(dependent)];
    yield {
      severity: 'warning',
      message:
        `Without ${field} the precondition of ${name} is false, and JOSDK calls desired() to find the ${kind} to delete. ` +
        `This call is then made on null, so the reconcile will fail for ${withArticle(kindOf(controller))} that has any ${kind}. ` +
        'Override targetSecondaryResourceID to give the name alone.',
      location,
      related: [[dependent.conditions.reconcile?.location, `This is false without ${field}.`]],
      subject: aboutDependent(dependent),
    };
  }
});
