import * as vscode from 'vscode';
import type { Change, Session } from '../../live/session';
import { Successors } from './successors';

/** The operators and recordings that this window shows. */
export class Sessions implements vscode.Disposable {
  private readonly open = new Map<string, { session: Session; listener: vscode.Disposable }>();
  private readonly added = new vscode.EventEmitter<Session>();
  private readonly removed = new vscode.EventEmitter<Session>();
  private readonly changed = new vscode.EventEmitter<{ session: Session; change: Change }>();

  readonly onDidAdd = this.added.event;
  readonly onDidRemove = this.removed.event;
  /** The changes of every session. */
  readonly onDidChange = this.changed.event;

  private readonly successors: Successors;

  constructor(memory: vscode.Memento) {
    this.successors = new Successors(memory);
    this.onDidAdd((session) => this.successors.remember(session));
    this.onDidChange(({ session }) => this.successors.remember(session));
  }

  get all(): Session[] {
    return [...this.open.values()].map(({ session }) => session);
  }

  get(id: string | undefined): Session | undefined {
    return id === undefined ? undefined : this.open.get(id)?.session;
  }

  /** For a tab: the session, or after a detach the one that now has the same operator. */
  following(id: string): Session | undefined {
    return this.get(id) ?? this.successors.of(id, this.all);
  }

  /** Takes the session over, in place of any that has its id. */
  add(session: Session): void {
    this.remove(session.id);
    const listener = session.onChange((change) => this.changed.fire({ session, change }));
    this.open.set(session.id, { session, listener });
    this.added.fire(session);
  }

  /** Closes the session. */
  remove(id: string): void {
    const entry = this.open.get(id);
    if (!entry) return;
    this.open.delete(id);
    entry.listener.dispose();
    entry.session.close();
    this.removed.fire(entry.session);
  }

  dispose(): void {
    for (const emitter of [this.added, this.removed, this.changed]) emitter.dispose();
    for (const id of [...this.open.keys()]) this.remove(id);
  }
}
