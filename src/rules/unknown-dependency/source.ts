import { aboutDependent, nameOf } from '../../model/wiring-subjects';
import { controllerRule, isUnresolved, quote, type SourceRule, suggest } from '../engine/source/common';

export const source: SourceRule = controllerRule('unknown-dependency', function* (controller) {
  for (const { style, dependents } of controller.workflows) {
    for (const dependent of dependents) {
      // Depending on itself is a cycle.
      for (const use of dependent.dependsOn.filter(
        (each) => isUnresolved(each) && each.name !== dependent.name,
      )) {
        const common = {
          severity: 'error',
          location: use.location,
          subject: aboutDependent(dependent),
        } as const;
        if (style === 'builder') {
          const message =
            `${nameOf(dependent)} depends on ${nameOf({ ...use, className: use.name })}, which the builder does not hold yet, ` +
            'so building the workflow will throw NoSuchElementException. Add that dependent first.';
          yield { ...common, message };
          continue;
        }
        const { advice, ...help } = suggest(use, 'Add that dependent, or remove the dependency.');
        const message =
          `${nameOf(dependent)} depends on ${quote(use.name)}, but ${nameOf(controller)} has no dependent of that name, ` +
          `so the operator will fail at the start. ${advice}`;
        yield { ...common, ...help, message };
      }
    }
  }
});
