// Finding and running the Go tool. Only the Go probe's own tests and checks need it.
import * as path from 'node:path';
import { findProgram, installFromCondaForge, run } from './tools';

export async function goProgram(): Promise<string> {
  const onPath = findProgram('go');
  if (onPath) return onPath;
  const prefix = await installFromCondaForge('go-toolchain', ['go-nocgo>=1.26']);
  const installed = prefix && findProgram('go', [path.join(prefix, 'bin')]);
  if (installed) return installed;
  throw new Error(
    'Go was not found. Put Go 1.26 or later on PATH, or install micromamba, mamba or conda to have it fetched.',
  );
}

export async function go(cwd: string, args: string[], env: NodeJS.ProcessEnv = {}): Promise<string> {
  return run(await goProgram(), args, { cwd, env: { GOWORK: 'off', ...env } });
}
