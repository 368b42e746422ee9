import * as vscode from 'vscode';
import { packageFile } from '../../package-files';
import { kubeOptions } from '../core/clusters';
import type { Host } from '../core/host';
import { MCP_PROVIDER } from './manifest';

interface Definition {
  command: string;
  args: string[];
  env: Record<string, string>;
  cwd?: vscode.Uri;
}

export interface McpProvider {
  onDidChangeMcpServerDefinitions: vscode.Event<void>;
  provideMcpServerDefinitions(): Definition[];
}

/** VS Code has these from 1.101, and our types are those of the oldest version that we run in. */
interface McpApi {
  lm: { registerMcpServerDefinitionProvider?(id: string, provider: McpProvider): vscode.Disposable };
  McpStdioServerDefinition: new (
    label: string,
    command: string,
    args: string[],
    env: Record<string, string>,
  ) => Definition;
}

/** Offers `cacheglass mcp` to the editor's coding agents. Gives nothing where the editor has none. */
export function register(host: Host): McpProvider | undefined {
  const api = vscode as unknown as McpApi;
  if (!api.lm.registerMcpServerDefinitionProvider) return undefined;
  const changed = new vscode.EventEmitter<void>();
  const provider: McpProvider = {
    onDidChangeMcpServerDefinitions: changed.event,
    provideMcpServerDefinitions() {
      if (!vscode.workspace.isTrusted) return [];
      const { kubeconfig } = kubeOptions();
      const args = [
        packageFile('dist', 'cli.js'),
        'mcp',
        ...(kubeconfig ? ['--kubeconfig', kubeconfig] : []),
      ];
      const server = new api.McpStdioServerDefinition('Cacheglass', process.execPath, args, {
        ELECTRON_RUN_AS_NODE: '1',
      });
      server.cwd = vscode.workspace.workspaceFolders?.[0]?.uri;
      return [server];
    },
  };
  host.own(changed);
  host.own(vscode.workspace.onDidGrantWorkspaceTrust(() => changed.fire()));
  host.own(
    vscode.workspace.onDidChangeConfiguration(
      (change) => change.affectsConfiguration('cacheglass.kubeconfig') && changed.fire(),
    ),
  );
  host.own(api.lm.registerMcpServerDefinitionProvider(MCP_PROVIDER, provider));
  return provider;
}
