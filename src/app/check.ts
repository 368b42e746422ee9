import * as z from 'zod';
import { checkPaths } from '../check/paths';
import { Count } from '../protocol/common';
import { displayPath, FindingsResult, findingToJson } from './findings';
import { refuseConfigProblems } from './open-project';

export const CheckRequest = z.object({
  paths: z
    .array(z.string())
    .describe('Files and folders to report on. The rest of their project is read too.'),
});
export type CheckRequest = z.infer<typeof CheckRequest>;

export const CheckResult = FindingsResult.extend({
  checked: z.object({ controllers: Count, files: Count, buildFiles: Count }),
  skipped: z.array(z.object({ file: z.string(), reason: z.string() })).optional(),
});
export type CheckResult = z.infer<typeof CheckResult>;

/** Names the faults in source and builds. */
export async function check({ paths }: CheckRequest): Promise<CheckResult> {
  const { findings, skipped, configProblems, coverage } = await checkPaths(paths);
  refuseConfigProblems(configProblems);
  return {
    findings: findings.map(findingToJson),
    checked: coverage.checked,
    notChecked: coverage.notChecked.map(({ message }) => message),
    nothingChecked: coverage.nothingChecked,
    ...(skipped.length > 0 && {
      skipped: skipped.map(({ file, reason }) => ({ file: displayPath(file), reason })),
    }),
  };
}
