// What `diagnose`, `explain` and `record` share: the live rules, the cluster, and the user's source.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import * as path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Analysis } from '../check/analysis';
import type { ClusterLink } from '../cluster';
import type { Reader } from '../live/session';
import type { Finding } from '../model/finding';
import { Diagnoser } from '../rules/engine/live';
import { formatPlace } from './findings';

const LOOK_AGAIN_MS = 500;
const MAX_LOOKING_MS = 10_000;

/** Looks until nothing is left that counts only if it lasts. `settled` is false when the time ran out first. */
export async function lookUntilSettled(
  diagnoser: Diagnoser,
): Promise<{ findings: Finding[]; settled: boolean }> {
  const deadline = Date.now() + MAX_LOOKING_MS;
  for (;;) {
    const findings = await diagnoser.diagnose();
    if (!diagnoser.unsettled || Date.now() > deadline) return { findings, settled: !diagnoser.unsettled };
    await sleep(LOOK_AGAIN_MS);
  }
}

export async function diagnoseOnce(reader: Reader, link: ClusterLink): ReturnType<typeof lookUntilSettled> {
  const diagnoser = new Diagnoser(reader, { cluster: link.cluster });
  try {
    return await lookUntilSettled(diagnoser);
  } finally {
    diagnoser.close();
  }
}

/** The source in the given folder, or else in the working folder, unless that is too wide to be a project. */
export async function openProject(given: string | undefined): Promise<Analysis | undefined> {
  const folder = path.resolve(given ?? '.');
  if (!existsSync(folder)) throw new Error(`There is no folder "${given}".`);
  if (given === undefined && [homedir(), path.parse(folder).root].includes(folder)) return undefined;
  const analysis = new (await import('../check/analysis')).Analysis([folder]);
  const problems = analysis
    .configProblems()
    .map(({ location, message }) => `${formatPlace(location)}: ${message}`);
  if (problems.length > 0) throw new Error(problems.join('\n'));
  return analysis;
}
