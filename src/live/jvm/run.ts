import { execFile } from 'node:child_process';

export interface Outcome {
  /** `absent` when there is no such program. */
  ended: 'well' | 'badly' | 'absent' | 'late';
  stdout: string;
  stderr: string;
}

/** Runs a program without a shell. */
export function run(program: string, args: string[], timeout = 20_000, env = process.env): Promise<Outcome> {
  return new Promise((resolve) => {
    execFile(
      program,
      args,
      { env, timeout, maxBuffer: 64 << 20, windowsHide: true },
      (error, stdout, stderr) => {
        const failure = error?.code === 'ENOENT' ? 'absent' : error?.killed ? 'late' : 'badly';
        resolve({ ended: error ? failure : 'well', stdout, stderr });
      },
    );
  });
}
