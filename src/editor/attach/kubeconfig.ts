import * as vscode from 'vscode';

export function kubeconfigSetting(): string | undefined {
  return vscode.workspace.getConfiguration('cacheglass').get<string>('kubeconfig') || undefined;
}
