#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { messageOf } from '../model/errors';
import * as agentPath from './commands/agent-path';
import * as index from './commands/cache-index';
import * as check from './commands/check';
import * as describe from './commands/describe';
import * as diagnose from './commands/diagnose';
import * as explain from './commands/explain';
import * as get from './commands/get';
import * as history from './commands/history';
import * as logs from './commands/logs';
import * as mcp from './commands/mcp';
import * as memory from './commands/memory';
import * as primaries from './commands/primaries';
import * as ps from './commands/ps';
import * as rbac from './commands/rbac';
import * as record from './commands/record';
import * as run from './commands/run';
import * as status from './commands/status';
import { exitCodes, harmless } from './output';

const program = new Command('cacheglass')
  .description(
    'Inspect and diagnose Kubernetes operators: their source, their logs, and their caches as they run.',
  )
  .version(version)
  .showHelpAfterError('(add --help for usage)')
  .exitOverride();

for (const command of [
  check,
  logs,
  diagnose,
  ps,
  status,
  primaries,
  describe,
  history,
  get,
  index,
  memory,
  rbac,
  explain,
  record,
  run,
  mcp,
  agentPath,
])
  command.register(program);

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error: NodeJS.ErrnoException) =>
  process.exit(error.code === 'EPIPE' ? undefined : exitCodes.couldNotRun),
);

program.parseAsync().catch((error: unknown) => {
  if (!(error instanceof CommanderError)) process.stderr.write(`cacheglass: ${harmless(messageOf(error))}\n`);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : exitCodes.couldNotRun;
});
