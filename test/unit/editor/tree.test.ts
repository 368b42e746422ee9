import fc from 'fast-check';
import assert from 'node:assert/strict';
import { mock } from 'node:test';
import { Redraws } from '../../../src/editor/tree/redraws';
import type { Row } from '../../../src/editor/tree/row';
import { Tree, type TreeNode } from '../../../src/editor/tree/tree';

type Model = Record<string, Record<string, number>>;

const rowsOf =
  (model: () => Model, reads: string[] = []) =>
  (): Row[] =>
    Object.keys(model()).map((group) => ({
      id: group,
      label: group,
      children: async () => {
        reads.push(group);
        return Object.entries(model()[group] ?? {}).map(([id, value]) => ({ id, label: `${id}=${value}` }));
      },
    }));

describe('A live tree', () => {
  it('keeps a screen that redraws only what is reported equal to the model', async () => {
    const name = fc.constantFrom('a', 'b', 'a/b', '"', '');
    const model = fc.dictionary(name, fc.dictionary(name, fc.nat(2)));
    const property = fc.asyncProperty(fc.array(model, { minLength: 1 }), async (models) => {
      let current = models[0];
      const reported: TreeNode[] = [];
      const tree = new Tree(
        rowsOf(() => current),
        (node) => reported.push(node),
      );
      const screen = new Map<string, { label: string; children: string[] }>();
      const draw = async (node: TreeNode) => {
        const children = node.row.children ? await tree.childrenOf(node) : [];
        screen.set(node.id, { label: node.row.label, children: children.map(({ id }) => id) });
        for (const child of children) await draw(child);
      };
      const shown = (id: string) => [screen.get(id)!.label, ...screen.get(id)!.children.map(shown)];
      await draw(tree.root);
      for (current of models) {
        await tree.refresh();
        await new Promise(setImmediate);
        for (const node of reported.splice(0)) await draw(node);
        const groups = Object.entries(current).map(([group, values]) => [
          group,
          ...Object.entries(values).map(([id, value]) => [`${id}=${value}`]),
        ]);
        assert.deepEqual(shown(''), ['', ...groups]);
      }
    });
    await fc.assert(property, { seed: 2, numRuns: 150 });
  });

  it('reads only open rows, and reports only the row that changed', async () => {
    const model: Model = { open: { a: 1, b: 1 }, closed: { c: 1 } };
    const [reads, reported]: string[][] = [[], []];
    const tree = new Tree(
      rowsOf(() => model, reads),
      (node) => reported.push(node.row.label),
    );
    await tree.childrenOf((await tree.childrenOf())[0]);
    model.open.b = model.closed.c = 2;
    await tree.refresh();
    assert.deepEqual(reported, ['b=2']);
    assert.ok(!reads.includes('closed'));
  });

  it('reports a new tooltip only for a row whose tooltip VS Code holds', async () => {
    let tooltip = 'first';
    const reported: string[] = [];
    const tree = new Tree(
      () => ['hovered', 'other'].map((id) => ({ id, label: id, tooltip })),
      (node) => reported.push(node.row.id),
    );
    (await tree.childrenOf())[0].shownTooltip = tooltip;
    await tree.refresh();
    tooltip = 'second';
    await tree.refresh();
    assert.deepEqual(reported, ['hovered']);
  });

  it('goes on beside a branch that hangs, and catches that one up afterwards', async () => {
    let [value, gate] = [1, Promise.resolve()];
    const branch = (id: string, wait: () => unknown): Row => ({
      id,
      label: id,
      children: async () => {
        const label = String(value);
        await wait();
        return [{ id: 'value', label }];
      },
    });
    const tree = new Tree(
      () => [branch('slow', () => gate), branch('quick', () => undefined)],
      () => undefined,
    );
    const [slow, quick] = await tree.childrenOf();
    await Promise.all([tree.childrenOf(slow), tree.childrenOf(quick)]);
    let release!: () => void;
    gate = new Promise((resolve) => (release = resolve));
    const hung = tree.refresh();
    await new Promise(setImmediate);
    value = 2;
    await tree.refresh();
    assert.deepEqual(
      [slow, quick].map(({ children }) => children[0].row.label),
      ['1', '2'],
    );
    release();
    await hung;
    assert.equal(slow.children[0].row.label, '2');
  });

  it('sends no redraw until the editor has asked for the rows of the last, or has long been silent', async () => {
    const tree = new Tree(
      rowsOf(() => ({ open: { a: 1 }, closed: {} })),
      () => undefined,
    );
    const [open, closed] = await tree.childrenOf();
    await tree.childrenOf(open);
    const sent: string[] = [];
    const redraws = new Redraws(
      (nodes) => sent.push(...nodes.map(({ row }) => row.id)),
      (node) => redraws.draw([node]),
    );
    mock.timers.enable({ apis: ['Date', 'setTimeout'] });
    try {
      for (const node of [tree.root, closed, closed]) redraws.draw([node]);
      redraws.heard(tree.root);
      mock.timers.tick(3000);
      assert.deepEqual(sent, ['']);
      redraws.heard(open);
      mock.timers.tick(1000);
      assert.deepEqual(sent, ['', 'closed']);
      for (const node of [open, closed]) redraws.draw([node]);
      mock.timers.tick(5000);
      assert.deepEqual(sent, ['', 'closed', 'open', 'closed']);
    } finally {
      mock.timers.reset();
    }
  });

  it('shows an error in place of the rows, and drops a repeated id', async () => {
    const broken: Row = { id: 'a', label: 'a', children: () => Promise.reject(new Error('No such source.')) };
    const tree = new Tree(
      () => [broken, broken],
      () => undefined,
    );
    const nodes = await tree.childrenOf();
    assert.equal(nodes.length, 1);
    assert.equal((await tree.childrenOf(nodes[0]))[0].row.description, 'No such source.');
  });
});
