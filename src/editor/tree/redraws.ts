import type { TreeNode } from './tree';

/** VS Code does not ask for the rows of a view that has been hidden meanwhile. */
const PATIENCE_MS = 5000;
const LONGEST_REST_MS = 1000;

/**
 * VS Code queues redraws without limit. On a busy machine or over a slow link they pile up, and the view shows what
 * was true minutes ago. So none is sent until VS Code has asked again for every open row of the one before, and has
 * had as long again for the user's clicks.
 */
export class Redraws {
  private readonly awaited = new Set<TreeNode>();
  private readonly deferred = new Set<TreeNode>();
  private timer: NodeJS.Timeout | undefined;
  private sentAt = 0;

  constructor(
    private readonly send: (nodes: TreeNode[]) => void,
    private readonly retry: (node: TreeNode) => void,
  ) {}

  draw(nodes: TreeNode[]): void {
    if (this.timer) return nodes.forEach((node) => this.deferred.add(node));
    nodes.filter(isShownOpen).forEach((node) => this.expect(node));
    this.sentAt = Date.now();
    if (this.awaited.size > 0) this.resumeIn(PATIENCE_MS);
    this.send(nodes);
  }

  /** VS Code has asked for this row's children, or has folded it. */
  heard(node: TreeNode): void {
    if (this.awaited.size === 0) return;
    for (const each of this.awaited) if (each === node || !isShownOpen(each)) this.awaited.delete(each);
    if (this.awaited.size === 0) this.resumeIn(Math.min(Date.now() - this.sentAt, LONGEST_REST_MS));
  }

  dispose(): void {
    clearTimeout(this.timer);
  }

  private expect(node: TreeNode): void {
    if (!node.open || !node.row.children) return;
    this.awaited.add(node);
    node.children.forEach((child) => this.expect(child));
  }

  private resumeIn(milliseconds: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.timer = undefined;
      this.awaited.clear();
      this.deferred.forEach((node) => this.retry(node));
      this.deferred.clear();
    }, milliseconds);
  }
}

function isShownOpen(node: TreeNode): boolean {
  const { open, parent } = node;
  return open && (!parent || (parent.children.includes(node) && isShownOpen(parent)));
}
