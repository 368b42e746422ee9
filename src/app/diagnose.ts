import * as z from 'zod';
import { Count } from '../protocol/common';
import { diagnoseOnce } from './diagnosis';
import { FindingsResult, findingToJson } from './findings';
import { ProjectRequest, withProject } from './open-project';
import { type Caller, TargetRequest, withTarget } from './target';

export const DiagnoseRequest = TargetRequest.extend({
  ...ProjectRequest.shape,
  timeoutMs: z
    .number()
    .nonnegative()
    .optional()
    .describe('How long to wait for faults that count only if they last.'),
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
      const link = await operator.link();
      const result = await diagnoseOnce(operator.reader, link, request.timeoutMs, caller.signal);
      return { ...result, findings: (await project.place(result.findings)).map(findingToJson) };
    }),
  );
}
