import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import type { Coverage } from '../../app/coverage';
import type { Finding } from '../../model/finding';

/** What is known of each running operator or recording, by its owner: the id of its session. */
export class Findings implements vscode.Disposable {
  private readonly found = new Map<string, readonly Finding[]>();
  private readonly placed = new Map<string, readonly Finding[]>();
  private readonly coverage = new Map<string, Coverage>();
  private readonly foundChanged = new vscode.EventEmitter<string>();
  private readonly changed = new vscode.EventEmitter<string>();

  /** Gives the owner whose findings have to be placed again. */
  readonly onDidFind = this.foundChanged.event;
  /** Gives the owner for whom something else is to be shown. */
  readonly onDidChange = this.changed.event;

  get owners(): string[] {
    return [...this.found.keys()];
  }

  get all(): Finding[] {
    return [...this.found.values()].flat();
  }

  /** As the rules gave them. */
  of(owner: string): readonly Finding[] {
    return this.found.get(owner) ?? [];
  }

  /** On their lines, and as the workspace's config files and suppression comments would have them. */
  shown(owner: string): readonly Finding[] {
    return this.placed.get(owner) ?? [];
  }

  coverageOf(owner: string): Coverage | undefined {
    return this.coverage.get(owner);
  }

  set(owner: string, findings: readonly Finding[]): void {
    if (update(this.found, owner, findings.length > 0 ? findings : undefined)) this.foundChanged.fire(owner);
    if (findings.length === 0) this.setShown(owner, []);
  }

  setShown(owner: string, findings: readonly Finding[]): void {
    if (update(this.placed, owner, findings.length > 0 ? findings : undefined)) this.changed.fire(owner);
  }

  setCoverage(owner: string, coverage: Coverage | undefined): void {
    if (update(this.coverage, owner, coverage)) this.changed.fire(owner);
  }

  dispose(): void {
    this.foundChanged.dispose();
    this.changed.dispose();
  }
}

/** Gives whether it made a difference. */
function update<T>(map: Map<string, T>, key: string, value: T | undefined): boolean {
  if (isDeepStrictEqual(map.get(key), value)) return false;
  if (value === undefined) map.delete(key);
  else map.set(key, value);
  return true;
}
