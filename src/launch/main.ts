// The entry of dist/launch.js: what runs in a process of its own, and so has to load quickly.
import { spawnSync } from 'node:child_process';
import { messageOf } from '../model/errors';
import { type GoCall, withProbe } from './go/inject';
import { asShell, withoutWrappers } from './go/wrapper';
import { keepGuard } from './guard';

async function goCall(args: string[]): Promise<GoCall> {
  delete process.env.ELECTRON_RUN_AS_NODE;
  process.env.PATH = withoutWrappers(process.env.PATH ?? '');
  try {
    return await withProbe(args);
  } catch (error) {
    process.stderr.write(`cacheglass: building without the probe: ${messageOf(error)}\n`);
    return { args, env: {} };
  }
}

async function main([job, ...rest]: string[]): Promise<void> {
  if (job === 'guard') return keepGuard(rest[0]!);
  const call = await goCall(rest);
  if (job === 'print-go') return void process.stdout.write(asShell(call));
  // Windows has no exec, so this process stays, and leaves Ctrl-C to Go.
  process.on('SIGINT', () => undefined);
  const env = { ...process.env, ...call.env };
  process.exitCode = spawnSync('go', call.args, { stdio: 'inherit', env }).status ?? 1;
}

void main(process.argv.slice(2));
