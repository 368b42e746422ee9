import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { Throttle } from '../core/throttle';
import { objectUri } from '../documents/uri';
import { badgeUri } from './badges';
import type { Row } from './row';
import { Tree, type TreeNode } from './tree';

/**
 * VS Code holds back a tree's change events until 200 ms pass without one, with no maximum wait. Firing more often
 * than that would freeze the view for as long as an operator is busy.
 */
const QUIET_MS = 205;
/** Lets a burst of changes, or of answers, be handled together. Probes have already gathered theirs. */
const GATHER_MS = 10;
const REVEAL_ATTEMPTS = 4;

/** Shows a `Tree` in the sidebar, and refreshes it only while it can be seen. */
export class RowsView implements vscode.TreeDataProvider<TreeNode>, vscode.Disposable {
  readonly tree: Tree;
  readonly view: vscode.TreeView<TreeNode>;
  private readonly changed = new vscode.EventEmitter<TreeNode[] | undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly different = new Set<TreeNode>();
  private readonly throttle = new Throttle(() => {
    if (this.view.visible) void this.tree.refresh();
  }, GATHER_MS);
  private announcement: NodeJS.Timeout | undefined;
  private announcedAt = 0;

  constructor(
    private readonly id: string,
    rows: NonNullable<Row['children']>,
  ) {
    this.tree = new Tree(rows, (node) => this.announce(node));
    this.view = vscode.window.createTreeView(id, { treeDataProvider: this, showCollapseAll: true });
    this.view.onDidChangeVisibility(() => this.refresh());
    this.view.onDidCollapseElement(({ element }) => (element.open = false));
    this.view.onDidExpandElement(({ element }) => {
      // VS Code does not ask again for children that it has seen.
      if (element.children.length > 0) element.open = true;
      this.refresh();
    });
  }

  refresh(): void {
    this.throttle.request();
  }

  /** Shows the deepest row on this path of row ids, or at least the view. */
  async reveal(path: string[]): Promise<void> {
    for (let attempt = 0; attempt < REVEAL_ATTEMPTS; attempt++) {
      const node = await this.tree.find(path);
      if (node === this.tree.root) break;
      try {
        return await this.view.reveal(node, { expand: true, select: node.parent !== this.tree.root });
      } catch {
        // VS Code loses track of a row when a redraw, such as the one that added it, overtakes the reveal.
        await sleep(QUIET_MS);
      }
    }
    await vscode.commands.executeCommand(`${this.id}.focus`);
  }

  getChildren(node?: TreeNode): Promise<TreeNode[]> {
    return this.tree.childrenOf(node);
  }

  getParent({ parent }: TreeNode): TreeNode | undefined {
    return parent === this.tree.root ? undefined : parent;
  }

  getTreeItem(node: TreeNode): vscode.TreeItem {
    const { label, description, tooltip, icon, badge, words, children, expanded } = node.row;
    const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
    return {
      id: node.id,
      label,
      description,
      tooltip: tooltip ?? [label, description].filter(Boolean).join('\n'),
      accessibilityInformation: { label: [label, description].filter(Boolean).join(', ') },
      iconPath:
        icon && new vscode.ThemeIcon(icon.name, icon.color ? new vscode.ThemeColor(icon.color) : undefined),
      resourceUri: badge && badgeUri(badge),
      contextValue: words?.filter(Boolean).join(' '),
      collapsibleState: children ? (expanded ? Expanded : Collapsed) : None,
      command: commandOf(node),
    };
  }

  dispose(): void {
    clearTimeout(this.announcement);
    for (const each of [this.throttle, this.view, this.changed]) each.dispose();
  }

  private announce(node: TreeNode): void {
    this.different.add(node);
    this.announcement ??= setTimeout(
      () => {
        const nodes = [...this.different];
        this.different.clear();
        this.announcement = undefined;
        this.announcedAt = Date.now();
        this.changed.fire(nodes.includes(this.tree.root) ? undefined : nodes);
      },
      Math.max(GATHER_MS, this.announcedAt + QUIET_MS - Date.now()),
    );
  }
}

function commandOf({ row: { action, place, label }, parent }: TreeNode): vscode.Command | undefined {
  if (action === 'showMore') return { title: label, command: 'cacheglass.showMore', arguments: [parent] };
  // Unlike a command of ours, this one survives a refresh between the click and its arrival.
  if (action === 'openObject')
    return place && { title: label, command: 'vscode.open', arguments: [objectUri(place)] };
  return action && { title: label, command: action.command, arguments: [action.argument] };
}
