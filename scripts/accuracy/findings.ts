import { spawnSync } from 'node:child_process';
import * as path from 'node:path';
import { z } from 'zod';

const finding = z.object({
  rule: z.string(),
  severity: z.string(),
  message: z.string(),
  file: z.string().optional(),
  line: z.number().optional(),
  subject: z.unknown().optional(),
});

const cliOutput = z.object({ findings: z.array(finding), notChecked: z.array(z.string()) });

export type PrintedFinding = z.infer<typeof finding>;
export type CliOutput = z.infer<typeof cliOutput>;

const TIMEOUT_MS = 600_000;

/** Throws when the command prints no JSON, so that a crash cannot pass for a finding that is gone. */
export function runCli(cli: string, args: string[], cwd: string): CliOutput {
  const { stdout, stderr, error } = spawnSync(process.execPath, [cli, ...args, '--format', 'json'], {
    cwd,
    encoding: 'utf8',
    maxBuffer: 1 << 28,
    timeout: TIMEOUT_MS,
  });
  if (error) throw error;
  if (!stdout.startsWith('{')) throw new Error(`${args[0]} gave no result. ${stderr.trim()}`);
  return cliOutput.parse(JSON.parse(stdout));
}

/**
 * The findings that a fix removed. Findings are the same when their rule, file and subject are, since a fix moves
 * lines. Among several that are the same, the message tells which went.
 */
export function removedFindings(before: CliOutput, after: CliOutput): PrintedFinding[] {
  const wasRead = ({ notChecked }: CliOutput, file: string | undefined): boolean =>
    !file || !notChecked.some((sentence) => sentence.includes(path.basename(file)));
  const remaining = [...after.findings];
  const takeTwin = (old: PrintedFinding, sameMessage: boolean): boolean => {
    const at = remaining.findIndex(
      (each) => identity(each) === identity(old) && (!sameMessage || each.message === old.message),
    );
    return at >= 0 && remaining.splice(at, 1).length > 0;
  };
  return before.findings
    .filter(({ file }) => wasRead(after, file) || !wasRead(before, file))
    .filter((old) => !takeTwin(old, true))
    .filter((old) => !takeTwin(old, false));
}

function identity({ rule, file, subject }: PrintedFinding): string {
  return JSON.stringify([rule, file, subject], (name, value: unknown) =>
    name === 'line' ? undefined : value,
  );
}
