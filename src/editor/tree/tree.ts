import { messageOf } from '../../model/errors';
import type { Place } from '../core/place';
import { note, type Row, tooltipOf } from './row';

/** A row over time. VS Code knows rows by identity, and hands them to commands. */
export class TreeNode {
  children: TreeNode[] = [];
  /** Its children are on screen, if its ancestors' are. */
  open = false;
  pages = 1;
  loading?: Promise<void>;
  /** A refresh was asked for while it was loading. */
  outdated = false;
  appearance: string;
  /** The tooltip that VS Code holds, if it has asked for one since it last drew the row. */
  shownTooltip?: string;

  constructor(
    readonly id: string,
    public row: Row,
    readonly parent?: TreeNode,
  ) {
    this.appearance = appearanceOf(row);
  }

  get place(): Place | undefined {
    return this.row.place;
  }

  get isInTree(): boolean {
    return !this.parent || (this.parent.children.includes(this) && this.parent.isInTree);
  }

  /** 0 for the rows at the top. */
  get depth(): number {
    return this.parent ? this.parent.depth + 1 : -1;
  }
}

/**
 * Keeps the open part of a tree equal to what its rows describe, and reports only the nodes that look different,
 * so that scrolling, hovers and menus elsewhere are left alone.
 */
export class Tree {
  readonly root: TreeNode;

  constructor(
    rows: NonNullable<Row['children']>,
    private readonly onDifference: (node: TreeNode, part: 'row' | 'children') => void,
  ) {
    this.root = new TreeNode('', { id: '', label: '', children: rows });
  }

  async childrenOf(node = this.root): Promise<TreeNode[]> {
    if (!node.open) {
      node.open = true;
      await (node.loading ??= this.load(node, () => undefined));
      void this.continueFrom(node);
    } else if (node.children.length === 0) await node.loading;
    return node.children;
  }

  /** Each branch goes at its own pace, so that an operator that hangs does not hold up the others. */
  async refresh(node = this.root): Promise<void> {
    if (!node.open) return;
    node.outdated = node.loading !== undefined;
    if (node.outdated) return;
    node.loading = this.load(node, () => this.onDifference(node, 'children'));
    await node.loading;
    await this.continueFrom(node);
  }

  /** The deepest node on this path of row ids. */
  async find(path: string[]): Promise<TreeNode> {
    let node = this.root;
    for (const id of path) {
      await node.loading;
      await this.refresh(node);
      const child = (await this.childrenOf(node)).find(({ row }) => row.id === id);
      if (!child) break;
      node = child;
    }
    return node;
  }

  private async continueFrom(node: TreeNode): Promise<void> {
    const children = node.children.map((child) => this.refresh(child));
    await Promise.all(node.outdated ? [...children, this.refresh(node)] : children);
  }

  private async load(node: TreeNode, report: () => void): Promise<void> {
    const rows = await rowsOf(node);
    node.loading = undefined;
    const before = node.children;
    const known = new Map(before.map((child) => [child.row.id, child]));
    // VS Code refuses a whole list in which an id comes twice.
    node.children = [...new Map(rows.map((row) => [row.id, row])).values()].map((row) => {
      const child = known.get(row.id);
      if (!child) return new TreeNode(`${node.id}/${JSON.stringify(row.id)}`, row, node);
      const { appearance } = child;
      [child.row, child.appearance] = [row, appearanceOf(row)];
      const staleTooltip = child.shownTooltip !== undefined && child.shownTooltip !== tooltipOf(row);
      if (child.appearance !== appearance || staleTooltip) this.onDifference(child, 'row');
      return child;
    });
    if (before.length !== node.children.length || before.some((child, at) => child !== node.children[at]))
      report();
  }
}

async function rowsOf({ row, pages }: TreeNode): Promise<Row[]> {
  try {
    return (await row.children?.(pages)) ?? [];
  } catch (error) {
    return [note(messageOf(error))];
  }
}

/** Tooltips hold times and sizes that never stand still, so they are given only when the pointer asks. So is what a click does. */
function appearanceOf(row: Row): string {
  return JSON.stringify({
    ...row,
    action: row.action !== undefined,
    expanded: undefined,
    tooltip: undefined,
    children: row.children !== undefined,
  });
}
