import type { Session } from '../../live/session';
import type { SelectorUse, Wiring } from '../../model/wiring';
import type { Source } from '../../protocol/state';
import { count, grouped } from '../core/text';
import { runningControllers } from './running-wiring';
import { canonical } from './selector-impact';

/** How many objects a selector matches in an operator that was built from this source, as a sentence for each cache. */
export async function describeMatches(
  session: Pick<Session, 'read' | 'state'>,
  wiring: Wiring,
  use: SelectorUse,
): Promise<string[]> {
  const running = runningControllers(wiring, session.state);
  if (running.length === 0) return [];
  const declared = running
    .flatMap(({ sources }) => sources)
    .filter(({ selector }) => selector?.text === use.text);
  const runsWithIt = (source: Source): boolean =>
    use.grammar === 'field'
      ? source.fieldSelector === use.text
      : canonical(source.labelSelector) === canonical(use.text);
  const sources = new Set([
    ...declared.map(({ source }) => source),
    ...session.state.sources.filter((source) => use.text !== '' && runsWithIt(source)),
  ]);
  const matching = async (source?: string): Promise<number> =>
    (await session.read('objects', { source, labelSelector: use.text, limit: 0 })).total;

  if (sources.size === 0)
    return use.grammar === 'label'
      ? [`matches ${count(await matching(), 'cached object')}, of any kind.`]
      : [];
  const sentences = [...sources].map(async (source) => {
    if (source.size === undefined) return [];
    const objects = count(source.size, `cached ${source.type.kind} object`);
    if (runsWithIt(source)) return `matches ${objects}.`;
    const inForce = source.labelSelector ? `"${source.labelSelector}"` : 'no selector';
    return `matches ${grouped(await matching(source.id))} of ${objects}. The operator runs with ${inForce}.`;
  });
  return [...new Set((await Promise.all(sentences)).flat())];
}
