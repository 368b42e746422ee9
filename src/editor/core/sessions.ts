import * as vscode from 'vscode';
import type { Change, Session } from '../../live/session';
import { Successors } from './successors';

/** The operators and recordings that this window shows. */
export class Sessions implements vscode.Disposable {
  private readonly open = new Map<string, { session: Session; listener: vscode.Disposable }>();
  /** The instances of the operators that were detached from. */
  private readonly detached = new Set<string>();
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

  /** All but the recordings, within reach or not. */
  get running(): Session[] {
    return this.all.filter(({ status }) => status.kind !== 'recording');
  }

  get(id: string | undefined): Session | undefined {
    return id === undefined ? undefined : this.open.get(id)?.session;
  }

  /** For a tab: the session, or after a detach the one that now has the same operator. */
  following(id: string): Session | undefined {
    return this.get(id) ?? this.successors.of(id, this.all);
  }

  /** Whether this start of an operator is attached or has been. Attaching to it unasked would undo a detach. */
  hasReached(instance: string): boolean {
    return this.detached.has(instance) || this.running.some(({ info }) => info.instance === instance);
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
    if (this.running.includes(entry.session)) this.detached.add(entry.session.info.instance);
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
