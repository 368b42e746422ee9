import type { LoopCause } from '../loops';
import { codeOf, describeFields, describeObjects, describeRivals } from '../writes/wording';
import { ago, type PrimaryFacts, type Ruling, ruling } from './facts';

export function loop(facts: PrimaryFacts): Ruling | undefined {
  const { state, controller, loop, latest } = facts;
  if (!loop || !latest) return undefined;
  const { cause, write, runs, since } = loop;
  const object = describeObjects(state, write);
  const fields = describeFields(loop.paths);
  const written = `written ${object}${fields && ` (${fields})`}`;
  const deeds: Record<LoopCause, string> = {
    echo: `${written}, and each write started the next run`,
    noEffect: `${written} to no effect`,
    drift: `${written} with a new value, though no input has changed`,
    fight: `${written}, and ${describeRivals(state, loop, latest.run)} changes it back each time`,
    conflict: `sent an outdated version of ${object}, which the server refused`,
    dropped: `${written}, and the server discards what they set`,
  };
  const why = `${runs} runs in ${ago(facts, since)} have each ${deeds[cause]}`;
  if (!loop.proven) return { ...ruling('working', `${runs} runs in a row`, why), since, suspect: true };
  return {
    ...ruling('looping', fields || object, why),
    since,
    code: codeOf(controller, write),
    node: write.node,
    trouble: { kind: 'loop', loop },
  };
}
