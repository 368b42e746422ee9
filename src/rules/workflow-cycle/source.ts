import type { DependentWiring, NameUse } from '../../model/wiring';
import { aboutDependent, nameOf } from '../../model/wiring-subjects';
import { controllerRule, type SourceRule } from '../engine/source/common';

interface Step {
  from: DependentWiring;
  use: NameUse;
}

export const source: SourceRule = controllerRule('workflow-cycle', function* (controller) {
  for (const { dependents } of controller.workflows) {
    for (const cycle of cyclesOf(dependents)) {
      const closing = cycle.at(-1)!;
      const names = [closing, ...cycle].map(({ from }) => (from.nameLocation && from.name) || nameOf(from));
      yield {
        severity: 'error',
        message:
          (cycle.length === 1
            ? `${names[0]} depends on itself`
            : `The dependencies ${names.join(' → ')} form a cycle`) +
          `, so JOSDK cannot order the workflow of ${nameOf(controller)} and will fail at the start. ` +
          (cycle.length === 1 ? 'Remove this dependency.' : 'Remove one of them.'),
        location: closing.use.location,
        related: cycle.slice(0, -1).map(({ use }) => [use.location, 'This dependency is part of the cycle.']),
        subject: aboutDependent(closing.from),
      };
    }
  }
});

/** One cycle for each dependency that leads back to a node on the current path. */
function cyclesOf(dependents: DependentWiring[]): Step[][] {
  const cycles: Step[][] = [];
  const visited = new Set<DependentWiring>();
  const visit = (from: DependentWiring, path: Step[]): void => {
    if (visited.has(from)) return;
    visited.add(from);
    for (const use of from.dependsOn) {
      const [target, namesake] = dependents.filter(({ name }) => name === use.name);
      if (!target || namesake) continue;
      const longer = [...path, { from, use }];
      const start = longer.findIndex((step) => step.from === target);
      if (start >= 0) cycles.push(longer.slice(start));
      else visit(target, longer);
    }
  };
  for (const dependent of dependents) visit(dependent, []);
  return cycles;
}
