import * as z from 'zod';
import { sourceHealth } from '../model/health';
import { Info, Source, State } from '../protocol/state';
import { type Caller, type TargetRequest, withTarget } from './target';

const Health = z.object({ level: z.string(), summary: z.string(), rule: z.string().optional() });

export const StatusResult = Info.extend({
  ...State.shape,
  sources: z.array(Source.extend({ health: Health })),
});
export type StatusResult = z.infer<typeof StatusResult>;

/** An operator's controllers and event sources, with their sizes and health. */
export function status(request: TargetRequest, caller: Caller = {}): Promise<StatusResult> {
  return withTarget(request, caller, async ({ reader }) => {
    const [info, state] = await Promise.all([reader.read('info', {}), reader.read('state', {})]);
    const sources = state.sources.map((source) => {
      const { level, summary, rule } = sourceHealth(source, state.now);
      return { ...source, health: { level, summary, rule } };
    });
    return { ...info, ...state, sources };
  });
}
