import * as z from 'zod';
import type { Reader } from '../live/session';
import { readVerdicts, type Verdicts } from '../live/verdicts';
import { parseKey } from '../model/keys';
import { isTroubled, type Judged, VERDICT_STATES, worstFirst } from '../model/operator/verdict';
import { listOf } from '../model/wording';
import { Count } from '../protocol/common';
import { lacking } from './capabilities';
import { controllersNamed } from './primary-reference';
import { type Caller, TargetRequest, withTarget } from './target';
import { PrimaryJson, primaryToJson } from './verdicts';

const Selection = z.object({
  state: z.array(z.enum(VERDICT_STATES)).optional().describe('Only those with one of these verdicts.'),
  controller: z
    .string()
    .optional()
    .describe("Only this controller's: its name, or the kind that it reconciles."),
  namespace: z.string().optional(),
  limit: Count.optional(),
});

export const PrimariesRequest = TargetRequest.extend(Selection.shape);
export type PrimariesRequest = z.infer<typeof PrimariesRequest>;

export const PrimariesResult = z.object({
  total: Count,
  counts: z.record(z.string(), Count).describe('How many of the total have each verdict.'),
  items: z.array(PrimaryJson).describe('Worst first.'),
  notes: z.array(z.string()).describe('What the verdicts could not take into account.'),
});
export type PrimariesResult = z.infer<typeof PrimariesResult>;

/** Primaries with their verdicts. */
export function primaries(request: PrimariesRequest, caller: Caller = {}): Promise<PrimariesResult> {
  return withTarget(request, caller, async ({ reader }) =>
    selectPrimaries(reader, await readVerdicts(reader), request),
  );
}

export async function selectPrimaries(
  reader: Reader,
  verdicts: Verdicts,
  { state: states, controller: word, namespace, limit }: z.infer<typeof Selection>,
): Promise<PrimariesResult> {
  let judged: Judged[] = [];
  for (const controller of controllersNamed(verdicts.state, word)) {
    // Those in trouble are found without reading the others.
    const own = await (states?.every(isTroubled) ? verdicts.troubled(controller) : verdicts.all(controller));
    judged = judged.concat(own);
  }
  const isWanted = ({ primary, verdict }: Judged): boolean =>
    (states?.includes(verdict.state) ?? true) &&
    // As in kubectl, a namespace means nothing for a cluster-scoped kind.
    (namespace === undefined || (parseKey(primary.key).namespace ?? namespace) === namespace);
  const chosen = judged.filter(isWanted).sort(worstFirst);
  const counts: Record<string, number> = {};
  for (const { verdict } of chosen) counts[verdict.state] = (counts[verdict.state] ?? 0) + 1;
  const unread =
    verdicts.unread.size > 0 ? [`The primaries of ${listOf(verdicts.unread)} could not be read.`] : [];
  return {
    total: chosen.length,
    counts,
    items: chosen.slice(0, limit).map(primaryToJson),
    notes: [...unread, ...lacking(reader, verdicts.info, ['reconciles', 'progress'])],
  };
}
