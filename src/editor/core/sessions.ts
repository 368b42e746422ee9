import * as vscode from 'vscode';
import type { Change, Session } from '../../live/session';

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

  get all(): Session[] {
    return [...this.open.values()].map(({ session }) => session);
  }

  get(id: string | undefined): Session | undefined {
    return id === undefined ? undefined : this.open.get(id)?.session;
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
