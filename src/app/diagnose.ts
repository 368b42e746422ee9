import * as z from 'zod';
import type { ClusterLink } from '../cluster';
import { RecordingSession } from '../live/recording/recording-session';
import { describeDuration } from '../model/health';
import { Count, Time } from '../protocol/common';
import { diagnoseOnce } from './diagnosis';
import { entriesToJson, EntryJson } from './entries';
import { FindingsResult, findingToJson, placeToJson } from './findings';
import { ProjectRequest, withProject } from './open-project';
import type { Operator } from './operator';
import type { Project } from './project';
import { review } from './review';
import type { Sighting } from './sightings';
import { type Caller, TargetRequest, withTarget } from './target';
import { PrimaryJson, primaryToJson } from './verdicts';

const LONGEST_TIMER_MS = 2 ** 31 - 1;
const PRIMARIES_LISTED = 10;

export const DiagnoseRequest = TargetRequest.extend({
  ...ProjectRequest.shape,
  timeoutMs: z
    .number()
    .nonnegative()
    .optional()
    .describe('How long to wait for the cluster, and then for faults that count only if they last.'),
});
export type DiagnoseRequest = z.infer<typeof DiagnoseRequest>;

const SightingJson = PrimaryJson.extend({
  at: Time.describe('When it was last seen.'),
  dropped: z
    .array(EntryJson)
    .describe('The newest events that filters dropped, and that no run of it followed.'),
});
export type SightingJson = z.infer<typeof SightingJson>;

const Listed = z.object({
  total: Count,
  items: z.array(SightingJson).describe(`The worst ${PRIMARIES_LISTED}.`),
});
export type Listed = z.infer<typeof Listed>;

export const DiagnoseResult = FindingsResult.extend({
  checked: z.object({ controllers: Count, sources: Count, primaries: Count, cachesCompared: Count }),
  unsettled: Listed.optional().describe(
    'In a flight recording: the primaries that had not settled when last seen.',
  ),
  unaware: Listed.optional().describe(
    'In a flight recording: those that had, but a filter kept a later change from them.',
  ),
});
export type DiagnoseResult = z.infer<typeof DiagnoseResult>;

/** Names the faults of a running operator, of all of a recording, or of one moment of it. */
export function diagnose(request: DiagnoseRequest, caller: Caller = {}): Promise<DiagnoseResult> {
  return withProject(request, (project) =>
    withTarget(request, caller, async (operator) => {
      if (operator.reader instanceof RecordingSession && request.at === undefined)
        return diagnoseRecording(operator.reader, project, caller.signal);
      const link = await linkInTime(operator, request.timeoutMs, caller.signal);
      const result = await diagnoseOnce(operator.reader, {
        link,
        timeoutMs: request.timeoutMs,
        signal: caller.signal,
      });
      return { ...result, findings: (await project.place(result.findings)).map(findingToJson) };
    }),
  );
}

export async function diagnoseRecording(
  recording: RecordingSession,
  project: Project,
  signal?: AbortSignal,
): Promise<DiagnoseResult> {
  const { primaries, findings, ...coverage } = await review(recording, signal);
  const list = async (settled: boolean): Promise<Listed | undefined> => {
    const all = primaries?.filter(({ verdict }) => (verdict.state === 'settled') === settled);
    const first = all?.slice(0, PRIMARIES_LISTED) ?? [];
    return (
      all && {
        total: all.length,
        items: await Promise.all(first.map((each) => sightingToJson(each, project))),
      }
    );
  };
  return {
    findings: (await project.place(findings)).map(findingToJson),
    ...coverage,
    unsettled: await list(false),
    unaware: await list(true),
  };
}

async function sightingToJson(sighting: Sighting, project: Project): Promise<SightingJson> {
  const { controller, verdict, state, at, dropped } = sighting;
  const filters = controller.inputs
    .filter(({ source }) => source === dropped.at(-1)?.source)
    .flatMap((input) => input.filters ?? []);
  const code = verdict.code ?? filters.find(({ name }) => name === dropped.at(-1)?.filter)?.code;
  const location = code && (await project.locate({ code }));
  return {
    ...primaryToJson(sighting),
    ...(location && placeToJson(location)),
    at,
    dropped: entriesToJson(state, dropped),
  };
}

/** Without a timeout, the user gets the time that a login takes. */
async function linkInTime(
  operator: Operator,
  timeoutMs: number | undefined,
  signal?: AbortSignal,
): Promise<ClusterLink> {
  if (timeoutMs === undefined) return operator.link();
  const timeout = AbortSignal.timeout(Math.min(Math.ceil(timeoutMs), LONGEST_TIMER_MS));
  const link = await operator.link(signal ? AbortSignal.any([signal, timeout]) : timeout);
  return !link.cluster && timeout.aborted
    ? { reason: `It had not answered after ${describeDuration(timeoutMs)}.` }
    : link;
}
