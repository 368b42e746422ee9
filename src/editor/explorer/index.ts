import * as vscode from 'vscode';
import type { Session } from '../../live/session';
import { trackerOf } from '../../live/verdicts';
import type { State } from '../../protocol/state';
import { setContext } from '../core/context-keys';
import type { Host } from '../core/host';
import { type Place, placeOf } from '../core/place';
import { ask } from '../core/search';
import { count, inert } from '../core/text';
import { Throttle } from '../core/throttle';
import { lastTroubled } from '../core/trouble';
import { registerBadges } from '../tree/badges';
import type { Row } from '../tree/row';
import { TreeNode } from '../tree/tree';
import { RowsView } from '../tree/view';
import { describeFilter, filterError, parseFilter } from './filter';
import { goToCode } from './go-to-code';
import { Reads } from './reads';
import { operatorRow } from './rows/operator';
import { troubledRowId } from './rows/primaries';
import type { Drawn } from './rows/scope';
import { StatusBar } from './status-bar';

/** The Operators view and the status bar item. */
export function register(host: Host): Explorer {
  const explorer = host.own(new Explorer(host));
  host.own(registerBadges());
  host.command('cacheglass.reveal', (argument: unknown) => explorer.reveal(placeOf(argument)));
  host.command('cacheglass.goToCode', (argument: unknown) => goToCode(host, argument));
  host.command('cacheglass.filter', (text: unknown) => explorer.askForFilter(text));
  host.command('cacheglass.clearFilter', () => explorer.setFilter(''));
  host.command('cacheglass.showMore', (list: unknown) => {
    if (list instanceof TreeNode) list.pages++;
    explorer.rows.refresh();
  });
  return explorer;
}

export class Explorer implements vscode.Disposable {
  readonly rows: RowsView;
  readonly statusBar: StatusBar;
  private readonly reads = new WeakMap<Session, Reads>();
  private readonly drawn = new WeakMap<Session, Drawn>();
  private readonly firstSeen = new WeakMap<State, number>();
  private readonly counts = new Throttle(() => this.showCounts());
  private filterText = '';
  private selected: TreeNode | undefined;
  /** Ages and countdowns move without any word from the operator. */
  private clock: NodeJS.Timeout | undefined;

  constructor(private readonly host: Host) {
    const { sessions, findings } = host;
    this.rows = new RowsView('cacheglass.operators', () =>
      sessions.all.map((session) => this.rowOf(session)),
    );
    this.statusBar = new StatusBar(host);
    this.rows.view.onDidChangeSelection((event) => this.select(event.selection[0]));
    sessions.onDidChange(({ session, change }) => {
      this.reads.get(session)?.forget(change);
      this.refresh();
    });
    for (const event of [sessions.onDidAdd, sessions.onDidRemove]) {
      event(() => {
        clearInterval(this.clock);
        if (sessions.all.length > 0) this.clock = setInterval(() => this.refresh(), 1000);
        else this.setFilter('');
        this.refresh();
      });
    }
    findings.onDidChange(() => this.refresh());
  }

  async askForFilter(given: unknown): Promise<void> {
    const text =
      typeof given === 'string'
        ? given
        : await ask({
            title: 'Filter caches and primaries',
            prompt: 'Part of a name, a label selector, or both',
            placeHolder: 'shop     team=blue     shop -l team',
            value: this.filterText,
            validateInput: (typed) => inert(filterError(typed) ?? ''),
          });
    const error = filterError(text);
    if (error) throw new Error(`"${text}" is not a filter. ${error}`);
    this.setFilter(text);
  }

  setFilter(text: string): void {
    this.filterText = text;
    const message = describeFilter(parseFilter(text));
    this.rows.view.message = message && inert(message);
    setContext({ filtered: message !== undefined });
    this.rows.refresh();
  }

  reveal(place: Place | undefined): Promise<void> {
    return this.rows.reveal(place ? pathOf(place, this.host.sessions.get(place.sessionId)) : []);
  }

  dispose(): void {
    clearInterval(this.clock);
    this.counts.dispose();
    this.rows.dispose();
    this.statusBar.dispose();
  }

  private select(node: TreeNode | undefined): void {
    this.selected = node;
    this.host.selection.set(node?.place);
  }

  private refresh(): void {
    // The event for a click during a redraw can come without its row.
    const [node] = this.rows.view.selection;
    if (node && node !== this.selected && node.isInTree) this.select(node);
    else if (this.selected && !this.selected.isInTree) this.select(undefined);
    this.rows.refresh();
    this.counts.request();
  }

  private showCounts(): void {
    const value = this.host.sessions.running.flatMap(lastTroubled).length;
    const tooltip = `${count(value, 'primary', 'primaries')} in trouble`;
    this.rows.view.badge = value > 0 ? { value, tooltip } : undefined;
    this.statusBar.update();
  }

  private drawnOf(session: Session): Drawn {
    const drawn = this.drawn.get(session) ?? { ranks: new Map() };
    this.drawn.set(session, drawn);
    return drawn;
  }

  private rowOf(session: Session): Row {
    const { id, info, state, status } = session;
    const reader = this.reads.get(session) ?? new Reads(session);
    this.reads.set(session, reader);
    const seenAt = this.firstSeen.get(state) ?? Date.now();
    this.firstSeen.set(state, seenAt);
    const now = state.now + (status.kind === 'live' ? Date.now() - seenAt : 0);
    return operatorRow({
      session: { id, info, state, status },
      reader,
      drawn: this.drawnOf(session),
      filter: parseFilter(this.filterText),
      findings: this.host.findings.shown(id),
      coverage: this.host.findings.coverageOf(id),
      verdicts: trackerOf(session).at(info, { ...state, now }, reader),
      now,
    });
  }
}

function pathOf({ sessionId, controller, primary, node, source }: Place, session?: Session): string[] {
  const path = [sessionId, ...(controller === undefined ? [] : [`controller:${controller}`])];
  if (primary !== undefined) {
    const troubled = (session ? lastTroubled(session) : []).find(
      (each) => each.controller.name === controller && each.primary.key === primary,
    );
    const toPrimary = troubled
      ? [sessionId, `state:${troubled.verdict.state}`, troubledRowId(troubled.controller.name, primary)]
      : [...path, 'primaries', primary];
    return [...toPrimary, ...(node ? [`node:${node}`] : [])];
  }
  return source === undefined ? path : [...path, 'caches', source];
}
