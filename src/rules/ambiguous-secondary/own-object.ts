import type { ControllerWiring } from '../../model/wiring';
import { dependentsOf } from '../../model/wiring-locate';
import { aboutDependent, nameOf } from '../../model/wiring-subjects';
import { type Fault, kindOf, quote, withArticle } from '../engine/source/common';

/** The code that tells a dependent's object from the others of its type does not pick it. */
export function* ownObjectFaults(controller: ControllerWiring): Iterable<Fault> {
  for (const dependent of dependentsOf(controller)) {
    if (!dependent.missesOwnObject) continue;
    const { location, names } = dependent.missesOwnObject;
    const [name, kind] = [nameOf(dependent), kindOf(dependent)];
    const fault = names
      ? `For ${withArticle(kindOf(controller))} named ${quote(names.primary)}, ${name} creates the ${kind} ${quote(names.made)}, but this looks for ${quote(names.sought)}.`
      : `This never picks the ${kind} that ${name} creates.`;
    yield {
      severity: 'warning',
      message: `${fault} ${name} will take another ${kind} for its own, or create its own again and fail with 409. Match the name or the labels that desired() sets.`,
      location,
      related: [[dependent.desired[0]?.location, `${name} builds its ${kind} here.`]],
      subject: aboutDependent(dependent),
    };
  }
}
