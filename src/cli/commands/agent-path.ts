import type { Command } from 'commander';
import { existsSync } from 'node:fs';
import { agentJar } from '../../package-files';
import { print } from '../output';

export function register(program: Command): void {
  program
    .command('agent-path')
    .description('print the path of the Java agent, for -javaagent:')
    .action(() => {
      if (!existsSync(agentJar))
        throw new Error(`${agentJar} is missing. Run "npm run build", which needs a JDK and Maven.`);
      print(agentJar);
    });
}
