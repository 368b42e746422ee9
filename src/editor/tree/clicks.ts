import * as vscode from 'vscode';
import type { TreeNode } from './tree';

/**
 * VS Code forgets the arguments of a row's command at each redraw, and a click that is on its way is then lost. So
 * each row has a command of its own, without arguments, for as long as it is in the tree.
 */
export class Clicks implements vscode.Disposable {
  private readonly commands = new Map<TreeNode, { id: string; registration: vscode.Disposable }>();
  private dropped: TreeNode[] = [];
  private made = 0;

  constructor(
    private readonly viewId: string,
    private readonly onClick: (node: TreeNode) => unknown,
  ) {}

  commandOf(node: TreeNode): string {
    let command = this.commands.get(node);
    if (!command) {
      const id = `_${this.viewId}.click.${this.made++}`;
      command = { id, registration: vscode.commands.registerCommand(id, () => this.onClick(node)) };
      this.commands.set(node, command);
    }
    return command.id;
  }

  /** Call it at each redraw. A row that has left the tree is on screen until this one is done, so it goes at the next. */
  sweep(): void {
    for (const node of this.dropped) {
      this.commands.get(node)?.registration.dispose();
      this.commands.delete(node);
    }
    this.dropped = [...this.commands.keys()].filter((node) => !node.isInTree);
  }

  dispose(): void {
    for (const { registration } of this.commands.values()) registration.dispose();
  }
}
