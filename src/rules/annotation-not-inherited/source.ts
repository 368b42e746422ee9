import { dependentsOf } from '../../model/wiring-locate';
import { aboutDependent, nameOf } from '../../model/wiring-subjects';
import { controllerRule, kindOf, type SourceRule } from '../engine/source/common';

export const source: SourceRule = controllerRule('annotation-not-inherited', function* (controller) {
  for (const { name, className, location, fix } of controller.ignoredAnnotations ?? []) {
    const loss =
      name === 'Workflow'
        ? 'Its dependents will never be reconciled'
        : 'It will run with the default settings';
    yield {
      severity: 'warning',
      message:
        `Quarkus reads @${name} only on the reconciler's own class, so the one on ${className} does not apply to ` +
        `${nameOf(controller)}. ${loss}. Repeat the annotation on ${nameOf(controller)}.`,
      location: controller.location,
      related: [[location, 'This annotation is ignored for subclasses.']],
      fixes: [fix],
    };
  }
  for (const dependent of dependentsOf(controller)) {
    const ignored = dependent.ignoredAnnotation;
    if (!ignored) continue;
    yield {
      severity: 'warning',
      message:
        `@KubernetesDependent is not inherited, so the one on ${ignored.className} does not apply to ${nameOf(dependent)}. ` +
        `Its ${kindOf(dependent)} informer will run with the default settings. Repeat the annotation on ${nameOf(dependent)}.`,
      location: dependent.location,
      related: [[ignored.location, 'This annotation is ignored for subclasses.']],
      fixes: [ignored.fix],
      subject: aboutDependent(dependent),
    };
  }
});
