import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import * as path from 'node:path';
import * as z from 'zod';
import { Analysis } from '../check/analysis';
import type { ConfigProblem } from '../check/config';
import { formatPlace, placeToJson } from './findings';
import { noProject, type Project } from './project';

export const ProjectRequest = z.object({
  project: z
    .string()
    .optional()
    .describe("The operator's source, for lines and the config file. The working folder unless given."),
});
export type ProjectRequest = z.infer<typeof ProjectRequest>;

/** Opens a project for the length of one job. A working folder that is too wide to be one is not read. */
export async function withProject<T>(
  { project: given }: ProjectRequest,
  job: (project: Project) => Promise<T>,
): Promise<T> {
  const folder = path.resolve(given ?? '.');
  if (!existsSync(folder)) throw new Error(`There is no folder "${given}".`);
  if (given === undefined && [homedir(), path.parse(folder).root].includes(folder)) return job(noProject);
  const analysis = new Analysis([folder]);
  try {
    refuseConfigProblems(analysis.configProblemsFor([]));
    return await job(projectOf(analysis));
  } finally {
    analysis.dispose();
  }
}

/** A config that is half understood could let a finding through, or hide one. */
export function refuseConfigProblems(problems: readonly ConfigProblem[]): void {
  const lines = problems.map(({ location, message }) => `${formatPlace(placeToJson(location))}: ${message}`);
  if (lines.length > 0) throw new Error(lines.join('\n'));
}

function projectOf(analysis: Analysis): Project {
  return {
    async place(findings) {
      const placed = await analysis.place(findings);
      refuseConfigProblems(analysis.configProblemsFor(placed));
      return analysis.checkFixes(placed);
    },
    locate: (subject) => analysis.locate(subject),
  };
}
