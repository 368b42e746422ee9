import { type Exit, newTag, probeEnvironment, runCommand } from '../launch';

export type { Exit };

/** Runs a command with the probes in place. */
export async function run(
  command: string[],
  tag = newTag(process.env.CACHEGLASS_TAG),
  more: Record<string, string> = {},
): Promise<Exit> {
  return runCommand(command, { ...process.env, ...(await probeEnvironment(process.env)), ...more }, tag);
}
