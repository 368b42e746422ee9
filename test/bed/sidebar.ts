import assert from 'node:assert/strict';
import { dotted } from '../../src/editor/core/text';
import { Reads } from '../../src/editor/explorer/reads';
import { operatorRow } from '../../src/editor/explorer/rows/operator';
import { type Row, tooltipOf } from '../../src/editor/tree/row';
import { Tree } from '../../src/editor/tree/tree';
import type { Session } from '../../src/live';
import { trackerOf } from '../../src/live/verdicts';

/** The editor's own rows of one session, without an editor. They are read again only when the session says so. */
export class Sidebar {
  private readonly tree: Tree;

  constructor(readonly session: Session) {
    const reader = new Reads(session);
    const scope = { session, reader, drawn: { ranks: new Map() }, filter: {}, findings: [] };
    this.tree = new Tree(
      () => {
        const { info, state } = session;
        const verdicts = trackerOf(session).at(info, state, reader);
        return [operatorRow({ ...scope, verdicts, now: state.now })];
      },
      () => undefined,
    );
    session.onChange((change) => {
      reader.forget(change);
      void this.tree.refresh();
    });
  }

  /** The rows under the operator's row and then these labels. One of several caches of a kind is also found by its kind. */
  async rows(...labels: string[]): Promise<Row[]> {
    let nodes = await this.tree.childrenOf((await this.tree.childrenOf())[0]);
    for (const label of labels) {
      const node = nodes.find(({ row }) => row.label === label || row.description?.endsWith(` · ${label}`));
      assert.ok(
        node,
        `No "${label}" among: ${nodes.map(({ row }) => row.label || row.description).join(', ')}`,
      );
      nodes = await this.tree.childrenOf(node);
    }
    return nodes.map(({ row }) => row);
  }

  /** The status of the operator's row with the age below it, as in `disconnected · 5 s old`, and its tooltip. */
  async heading(): Promise<string> {
    const { row } = (await this.tree.childrenOf())[0]!;
    const age = (await this.rows()).find(({ id }) => id === 'age');
    const status = row.description?.split(' · ').find((part) => !part.startsWith('pod/'));
    return `${dotted(status, age?.description)}\n${tooltipOf(row)}`;
  }
}
