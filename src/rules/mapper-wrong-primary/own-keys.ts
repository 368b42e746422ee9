import { aboutSource, nameOf } from '../../model/wiring-subjects';
import { controllerRule, kindOf, type SourceRule } from '../engine/source/common';

export const ofOwnKeys: SourceRule = controllerRule('mapper-wrong-primary', function* (controller) {
  for (const source of controller.sources) {
    const { mapper } = source;
    if (!mapper?.otherKey) continue;
    const [kind, primary, { part, location }] = [kindOf(source), kindOf(controller), mapper.otherKey];
    yield {
      severity: 'warning',
      message:
        `EnqueueRequestForObject asks for the ${primary} that has the ${kind}'s own namespace and name, but the ${kind} is not given ` +
        `its ${primary}'s ${part}. Changes to it will not reach its ${primary} in ${nameOf(controller)}. Use Owns, or a map function.`,
      location: mapper.location,
      related: [[location, `The ${kind} gets its ${part} here.`]],
      subject: aboutSource(source, 'mapper'),
    };
  }
});
