import * as z from 'zod';
import { readVerdicts } from '../live/verdicts';
import { sourceHealth } from '../model/health';
import { isTroubled, VERDICT_STATES } from '../model/operator/verdict';
import { Info, Source, State } from '../protocol/state';
import { PrimariesResult, selectPrimaries } from './primaries';
import { type Caller, type TargetRequest, withTarget } from './target';

const TROUBLED_NAMED = 10;

const Health = z.object({ level: z.string(), summary: z.string(), rule: z.string().optional() });

export const StatusResult = Info.extend({
  ...State.shape,
  sources: z.array(Source.extend({ health: Health })),
  troubled: PrimariesResult.describe(
    `The primaries that are stuck, failing or looping, with the worst ${TROUBLED_NAMED}.`,
  ),
});
export type StatusResult = z.infer<typeof StatusResult>;

/** An operator's controllers and event sources, with their sizes and health, and its primaries in trouble. */
export function status(request: TargetRequest, caller: Caller = {}): Promise<StatusResult> {
  return withTarget(request, caller, async ({ reader }) => {
    const verdicts = await readVerdicts(reader);
    const { info, state } = verdicts;
    const sources = state.sources.map((source) => {
      const { level, summary, rule } = sourceHealth(source, state.now);
      return { ...source, health: { level, summary, rule } };
    });
    const inTrouble = { state: VERDICT_STATES.filter(isTroubled), limit: TROUBLED_NAMED };
    return { ...info, ...state, sources, troubled: await selectPrimaries(reader, verdicts, inTrouble) };
  });
}
