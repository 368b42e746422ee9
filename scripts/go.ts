// Finding and running the Go tool. Only the Go probe's own tests and checks need it.
import { findProgram, run } from './tools';

export function go(cwd: string, args: string[], env: NodeJS.ProcessEnv = {}): Promise<string> {
  const program = findProgram('go');
  if (!program) throw new Error('Go was not found. Install Go 1.26 or later, and put go on PATH.');
  return run(program, args, { cwd, env: { GOWORK: 'off', ...env } });
}
