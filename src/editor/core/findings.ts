import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import type { Level } from '../../check/config-names';
import type { Finding } from '../../model/finding';

/** How long a new fault waits for its level. A language server that is slow or down must not hide it for longer. */
const LEVEL_PATIENCE_MS = 3000;

/** Findings from outside the source, by owner: a session's id, or a name that a feature gives to a log. */
export class Findings implements vscode.Disposable {
  private readonly byOwner = new Map<string, readonly Finding[]>();
  /** By owner, and then by fault. */
  private readonly levels = new Map<string, Map<string, Level>>();
  private readonly changed = new vscode.EventEmitter<string>();

  /** Gives the owner. It fires only on a real difference. */
  readonly onDidChange = this.changed.event;

  get all(): Finding[] {
    return [...this.byOwner.values()].flat();
  }

  of(owner: string): readonly Finding[] {
    return this.byOwner.get(owner) ?? [];
  }

  /** As the workspace's config files and suppression comments would have them. */
  shown(owner: string): Finding[] {
    return this.of(owner).flatMap((finding) => {
      const level = this.levelOf(owner, finding) ?? 'off';
      return level === 'off' ? [] : { ...finding, severity: level };
    });
  }

  /** Takes the level of each of these findings. It is remembered, so that a fault that comes back need not wait. */
  setLevels(owner: string, findings: readonly Finding[], levels: Level[]): void {
    const before = this.shown(owner);
    const known = this.levels.get(owner) ?? new Map<string, Level>();
    this.levels.set(owner, known);
    for (const [index, finding] of findings.entries())
      known.set(faultOf(finding), levels[index] ?? finding.severity);
    if (!isDeepStrictEqual(before, this.shown(owner))) this.changed.fire(owner);
  }

  set(owner: string, findings: readonly Finding[]): void {
    if (isDeepStrictEqual(this.of(owner), findings)) return;
    if (findings.length > 0) this.byOwner.set(owner, findings);
    else this.byOwner.delete(owner);
    const stillUnknown = () => findings.filter((finding) => !this.levelOf(owner, finding));
    if (stillUnknown().length > 0)
      setTimeout(() => this.setLevels(owner, stillUnknown(), []), LEVEL_PATIENCE_MS);
    this.changed.fire(owner);
  }

  dispose(): void {
    this.changed.dispose();
  }

  private levelOf(owner: string, finding: Finding): Level | undefined {
    return this.levels.get(owner)?.get(faultOf(finding));
  }
}

/** What stays the same while a fault's message and the objects that it names change. */
function faultOf({ rule, severity, subject }: Finding): string {
  return JSON.stringify([rule, severity, subject?.controller, subject?.sourceId, subject?.node]);
}
