import { type Exit, newTag, probeEnvironment, runCommand } from '../launch';

export type { Exit };

export interface RunResult {
  /** In the announcement of each operator that the command started. Test for it with `isUnder`. */
  tag: string;
  exit: Exit;
}

/** Runs a command with the probes in place. */
export async function run(command: string[]): Promise<RunResult> {
  const tag = newTag(process.env.CACHEGLASS_TAG);
  const environment = { ...process.env, ...(await probeEnvironment(process.env)) };
  const exit = await runCommand(command, environment, tag);
  return { tag, exit };
}
