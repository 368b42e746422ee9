import type { ControllerWiring } from '../../model/wiring';
import { sameType } from '../../model/wiring-types';
import {
  aboutDependent,
  aboutSource,
  controllerRule,
  type Fault,
  nameOf,
  quote,
  type SourceRule,
} from './common';

export const duplicateName: SourceRule = controllerRule('duplicate-name', function* (controller) {
  const faults = [...duplicateDependents(controller)];
  // Dependents lend their names to their sources, so one slip would be reported twice.
  yield* faults.length > 0 ? faults : duplicateSources(controller);
});

function* duplicateDependents(controller: ControllerWiring): Iterable<Fault> {
  for (const { style, dependents } of controller.workflows) {
    if (style === 'builder' && controller.framework.major !== 5) continue;
    const certain = dependents.filter(({ name, optional }) => name !== undefined && !optional);
    for (const dependent of certain) {
      const first = certain.find(({ name }) => name === dependent.name)!;
      if (first === dependent) continue;
      const clash = dependent.nameLocation
        ? `Two dependents of ${nameOf(controller)} are named ${quote(dependent.name!)}`
        : `${nameOf(dependent)} is listed twice without a name, so both get that of their class`;
      const outcome =
        style === 'builder'
          ? 'The later one silently replaces the earlier, which will never run'
          : 'The operator will fail at the start';
      yield {
        severity: 'error',
        message: `${clash}. ${outcome}. Give each a name of its own.`,
        location: dependent.nameLocation ?? dependent.registration,
        related: [[first.nameLocation ?? first.registration, 'The name is first taken here.']],
        subject: aboutDependent(dependent),
      };
    }
  }
}

function* duplicateSources(controller: ControllerWiring): Iterable<Fault> {
  const certain = controller.sources.filter(({ name, conditional }) => name !== undefined && !conditional);
  for (const source of certain) {
    // Version 4 keeps the names of each type apart.
    const first = certain.find(
      (other) =>
        other === source ||
        (other.name === source.name &&
          (controller.framework.major === 5 || sameType(other.type, source.type))),
    )!;
    if (first === source) continue;
    yield {
      severity: 'error',
      message:
        `Two event sources of ${nameOf(controller)} are named ${quote(source.name!)}, so the operator will fail at ` +
        'the start with "already registered". Give each a name of its own.',
      location: source.nameLocation ?? source.location,
      related: [[first.nameLocation ?? first.location, 'The name is first taken here.']],
      subject: aboutSource(source),
    };
  }
}
