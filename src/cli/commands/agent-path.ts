import type { Command } from 'commander';
import { agentPath } from '../../app/agent-path';
import { print } from '../output';

export function register(program: Command): void {
  program
    .command('agent-path')
    .description('print the path of the Java agent, for -javaagent:')
    .action(() => print(agentPath()));
}
