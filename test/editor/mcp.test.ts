import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import gte from 'semver/functions/gte';
import * as vscode from 'vscode';
import type { McpProvider } from '../../src/editor/mcp';
import { extension } from './support';

describe('the MCP server', () => {
  it('is offered where the editor has the API, as a command that runs', async () => {
    const provider = (await extension()).features.mcp as McpProvider | undefined;
    const helps = (provider?.provideMcpServerDefinitions() ?? []).map(({ command, args, env }) =>
      execFileSync(command, [...args, '--help'], { env: { ...process.env, ...env }, encoding: 'utf8' }).split(
        '\n',
        1,
      ),
    );
    assert.deepEqual(helps, gte(vscode.version, '1.101.0') ? [['Usage: cacheglass mcp [options]']] : []);
  });
});
