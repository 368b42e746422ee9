import { listOf } from '../../wording';
import { changesOf } from '../loops';
import { nodesOf, sourcesOfWrite } from '../topology';
import { ago, type PrimaryFacts, type Ruling, ruling } from './facts';

export function loop(facts: PrimaryFacts): Ruling | undefined {
  const { state, controller, loop } = facts;
  if (!loop) return undefined;
  const { write, runs, since, event } = loop;
  const [source] = sourcesOfWrite(state, controller, write);
  const object = `${source?.type.kind ?? write.plural} ${write.key}`;
  const fields = listOf(changesOf(event ?? {}).map(({ path }) => path));
  const why = `${runs} runs in ${ago(facts, since)} have each written ${object}${fields && ` (${fields})`}, and each write started the next run`;
  if (!loop.proven) return { ...ruling('working', `${runs} runs in a row`, why), since, suspect: true };
  const declared = nodesOf(controller).find(({ name }) => name === write.node)?.code;
  return {
    ...ruling('looping', fields || object, why),
    since,
    code: write.caller ?? declared ?? controller.code,
    node: write.node,
    trouble: { kind: 'loop', loop },
  };
}
