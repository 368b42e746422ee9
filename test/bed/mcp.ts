import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { packageFile } from '../../src/package-files';

/** The SDK's own client, on the built command line. */
export async function mcpClient(cwd: string, ...flags: string[]) {
  const client = new Client({ name: 'test', version: '1' });
  const args = [packageFile('dist', 'cli.js'), 'mcp', ...flags];
  const env = process.env as Record<string, string>;
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd, env }));
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- Tests read arbitrary answers.
  const call = (name: string, input = {}): Promise<any> => client.callTool({ name, arguments: input });
  return { client, call };
}
