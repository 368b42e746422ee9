import type { Command } from 'commander';
import type { Credentials } from '../../mcp/server';

export function register(program: Command): void {
  program
    .command('mcp')
    .description('serve the reading commands to a coding agent, over MCP on standard input and output')
    .option('--kubeconfig <file>', 'as for kubectl')
    .option('--token-file <file>', "holds the probe's token (default: CACHEGLASS_TOKEN)")
    .action(async (credentials: Credentials) => (await import('../../mcp/server')).serve(credentials));
}
