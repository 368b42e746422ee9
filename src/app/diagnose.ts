import * as z from 'zod';
import type { ClusterLink } from '../cluster';
import { describeDuration } from '../model/health';
import { Count } from '../protocol/common';
import { diagnoseOnce } from './diagnosis';
import { FindingsResult, findingToJson } from './findings';
import { ProjectRequest, withProject } from './open-project';
import type { Operator } from './operator';
import { type Caller, TargetRequest, withTarget } from './target';

const LONGEST_TIMER_MS = 2 ** 31 - 1;

export const DiagnoseRequest = TargetRequest.extend({
  ...ProjectRequest.shape,
  timeoutMs: z
    .number()
    .nonnegative()
    .optional()
    .describe('How long to wait for the cluster, and then for faults that count only if they last.'),
});
export type DiagnoseRequest = z.infer<typeof DiagnoseRequest>;

export const DiagnoseResult = FindingsResult.extend({
  checked: z.object({ controllers: Count, sources: Count, primaries: Count, cachesCompared: Count }),
});
export type DiagnoseResult = z.infer<typeof DiagnoseResult>;

/** Names the faults of a running operator or a recording. */
export function diagnose(request: DiagnoseRequest, caller: Caller = {}): Promise<DiagnoseResult> {
  return withProject(request, (project) =>
    withTarget(request, caller, async (operator) => {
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
