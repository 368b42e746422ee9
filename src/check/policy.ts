import * as path from 'node:path';
import type { Finding } from '../model/finding';
import type { Workspace } from '../source/workspace';
import { isRepository } from '../source/workspace/paths';
import { Config } from './config';
import { CONFIG_FILE } from './config-names';
import { Suppressions } from './suppressions';

/** What the team has chosen to hear about: its config files and suppression comments. */
export class Policy {
  private readonly configByFolder = new Map<string, Config | undefined>();
  private readonly suppressionsByFile = new Map<string, Suppressions>();

  constructor(private readonly workspace: Workspace) {}

  /** The config files that have been read. */
  get configs(): Config[] {
    return [...new Set(this.configByFolder.values())].filter((config) => config !== undefined);
  }

  /** The finding at its configured level, unless it is silenced. One without a place takes the config of `folder`. */
  apply(finding: Finding, folder: string | undefined): Finding | undefined {
    const { location, rule } = finding;
    const from = location && path.isAbsolute(location.file) ? path.dirname(location.file) : folder;
    const level =
      (from === undefined ? undefined : this.configIn(from)?.levels.get(rule)) ?? finding.severity;
    if (level === 'off') return undefined;
    if (location && this.workspace.has(location.file)) {
      const { file, range } = location;
      if (this.excludes(file) || this.suppressionsIn(file).silences(rule, range.start.line)) return undefined;
    }
    return { ...finding, severity: level };
  }

  excludes(file: string): boolean {
    return this.configIn(path.dirname(file))?.excludes(file) ?? false;
  }

  /** The nearest config at or above the folder, within its repository. */
  configIn(folder: string): Config | undefined {
    if (!this.configByFolder.has(folder)) {
      const file = path.join(folder, CONFIG_FILE);
      const text = this.workspace.read(file);
      const isTop = isRepository(folder) || path.dirname(folder) === folder;
      const inherited = (): Config | undefined => (isTop ? undefined : this.configIn(path.dirname(folder)));
      this.configByFolder.set(folder, text === undefined ? inherited() : new Config(file, text));
    }
    return this.configByFolder.get(folder);
  }

  suppressionsIn(file: string): Suppressions {
    let suppressions = this.suppressionsByFile.get(file);
    if (!suppressions) {
      suppressions = new Suppressions(file, this.workspace.text(file) ?? '');
      this.suppressionsByFile.set(file, suppressions);
    }
    return suppressions;
  }

  changed(file: string): void {
    this.suppressionsByFile.delete(file);
    if (path.basename(file) === CONFIG_FILE) this.configByFolder.clear();
  }
}
