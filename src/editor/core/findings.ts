import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import type { Finding } from '../../model/finding';

/** Findings from outside the source, by owner: a session's id, or a name that a feature gives to a log. */
export class Findings implements vscode.Disposable {
  private readonly byOwner = new Map<string, readonly Finding[]>();
  private readonly changed = new vscode.EventEmitter<string>();

  /** Gives the owner. It fires only on a real difference. */
  readonly onDidChange = this.changed.event;

  get all(): Finding[] {
    return [...this.byOwner.values()].flat();
  }

  of(owner: string): readonly Finding[] {
    return this.byOwner.get(owner) ?? [];
  }

  set(owner: string, findings: readonly Finding[]): void {
    if (isDeepStrictEqual(this.of(owner), findings)) return;
    if (findings.length > 0) this.byOwner.set(owner, findings);
    else this.byOwner.delete(owner);
    this.changed.fire(owner);
  }

  dispose(): void {
    this.changed.dispose();
  }
}
