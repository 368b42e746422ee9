import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { objectUri } from '../documents/uri';
import { badgeUri } from './badges';
import { Clicks } from './clicks';
import { fittedLabel } from './fit';
import { Pacer, QUIET_MS } from './pacer';
import { Redraws } from './redraws';
import { type Row, tooltipOf } from './row';
import { Tree, type TreeNode } from './tree';

const REVEAL_ATTEMPTS = 4;
/**
 * To redraw an open row, VS Code forgets all rows below it and asks for them again, level by level. Until it has, a
 * menu on one of them cannot name its row. So the counts on open headings move less often than other rows do.
 */
const HEADING_GAP_MS = 1000;

/** Shows a `Tree` in the sidebar, and refreshes it only while it can be seen. */
export class RowsView implements vscode.TreeDataProvider<TreeNode>, vscode.Disposable {
  readonly tree: Tree;
  readonly view: vscode.TreeView<TreeNode>;
  private readonly changed = new vscode.EventEmitter<TreeNode[] | undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly pacer = new Pacer<TreeNode>(
    async () => (this.view.visible ? this.tree.refresh() : undefined),
    (nodes) => this.redraws.draw(nodes),
  );
  private readonly redraws: Redraws = new Redraws(
    (nodes) => {
      this.clicks.sweep();
      this.changed.fire(nodes.includes(this.tree.root) ? undefined : nodes);
    },
    (node) => this.pacer.add(node),
  );
  private readonly clicks: Clicks;
  private readonly heldRows = new Set<TreeNode>();
  private holding: NodeJS.Timeout | undefined;

  constructor(
    private readonly id: string,
    rows: NonNullable<Row['children']>,
  ) {
    this.tree = new Tree(rows, (node, part) =>
      part === 'row' && isOpenHeading(node) ? this.hold(node) : this.pacer.add(node),
    );
    this.clicks = new Clicks(id, click);
    this.view = vscode.window.createTreeView(id, { treeDataProvider: this, showCollapseAll: true });
    this.view.onDidChangeVisibility(() => this.refresh());
    this.view.onDidCollapseElement(({ element }) => {
      element.open = false;
      this.redraws.heard(element);
    });
    this.view.onDidExpandElement(({ element }) => {
      // VS Code does not ask again for children that it has seen.
      if (element.children.length > 0) element.open = true;
      this.refresh();
    });
  }

  refresh(): void {
    this.pacer.request();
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
    this.redraws.heard(node ?? this.tree.root);
    return this.tree.childrenOf(node);
  }

  getParent({ parent }: TreeNode): TreeNode | undefined {
    return parent === this.tree.root ? undefined : parent;
  }

  getTreeItem(node: TreeNode): vscode.TreeItem {
    node.shownTooltip = undefined;
    const { label, description, icon, words, children, expanded, action } = node.row;
    const siblings =
      node.row.essential === undefined ? [] : node.parent?.children.map(({ row }) => row.label);
    const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
    return {
      id: node.id,
      label: fittedLabel(node.row, node.depth, siblings),
      description,
      accessibilityInformation: {
        label: [label, description, node.row.stale && 'stale'].filter(Boolean).join(', '),
      },
      iconPath:
        icon && new vscode.ThemeIcon(icon.name, icon.color ? new vscode.ThemeColor(icon.color) : undefined),
      resourceUri: badgeUri(node.row),
      contextValue: words?.filter(Boolean).join(' '),
      collapsibleState: children ? (expanded ? Expanded : Collapsed) : None,
      command: action && { title: label, command: this.clicks.commandOf(node) },
    };
  }

  resolveTreeItem(item: vscode.TreeItem, node: TreeNode): vscode.TreeItem {
    node.shownTooltip = tooltipOf(node.row);
    return { ...item, tooltip: node.shownTooltip };
  }

  dispose(): void {
    clearTimeout(this.holding);
    for (const each of [this.pacer, this.redraws, this.clicks, this.view, this.changed]) each.dispose();
  }

  private hold(node: TreeNode): void {
    if (this.holding) this.heldRows.add(node);
    else this.release([node]);
  }

  private release(nodes: TreeNode[]): void {
    this.heldRows.clear();
    for (const node of nodes) this.pacer.add(node);
    this.holding =
      nodes.length > 0 ? setTimeout(() => this.release([...this.heldRows]), HEADING_GAP_MS) : undefined;
  }
}

/** The row of an object or a primary is news in itself, and has few rows below it. */
function isOpenHeading({ open, children, place }: TreeNode): boolean {
  return open && children.length > 0 && place?.key === undefined;
}

function click({ row: { action, place }, parent }: TreeNode): unknown {
  const run = vscode.commands.executeCommand;
  if (action === 'showMore') return run('cacheglass.showMore', parent);
  // The focus stays in the tree, so that the arrow keys go on through the objects.
  if (action === 'openObject') return place && run('vscode.open', objectUri(place), { preserveFocus: true });
  return action && run(action.command, action.argument);
}
