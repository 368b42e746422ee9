import ignore, { type Ignore } from 'ignore';
import { type Dirent, lstatSync, readdirSync, readFileSync, realpathSync, type Stats } from 'node:fs';
import * as path from 'node:path';
import { messageOf } from '../../model/errors';
import { decodeText } from '../../model/text';
import { isRepository, isWithin, kindOf, upToRepository } from './paths';

const MAX_ENTRIES = 500_000;

const gradleFiles = ['build.gradle', 'build.gradle.kts', 'settings.gradle', 'settings.gradle.kts'];

/** Folders that hold output or other people's code, each with the files that show it when they lie beside it. */
const outputFolders = new Map([
  ['target', ['pom.xml']],
  ['build', gradleFiles],
  ['out', gradleFiles],
  ['bin', gradleFiles],
  ['vendor', ['go.mod', 'go.work']],
]);

/** The patterns of one ignore file, and the folder that they are relative to. */
interface IgnoreFile {
  folder: string;
  patterns: Ignore;
}

/** What a link that leads nowhere must be called to be missed. */
const sourceNames = /^src$|\.(java|go)$/;

/**
 * The files under some roots that Git does not ignore and no build wrote. A link to a folder is followed, unless that
 * folder is listed under another name or holds the link.
 */
export class Listing {
  readonly files = new Set<string>();
  /** The ignore files in force in each listed folder, innermost first. */
  private readonly folders = new Map<string, IgnoreFile[]>();
  /** The name under which each real folder is listed. */
  private readonly byRealPath = new Map<string, string>();
  /** Links wait until the real folders are listed, so that those keep their own names. */
  private readonly links: string[] = [];
  private entries = 0;

  constructor(
    private readonly roots: readonly string[],
    private readonly skip: (file: string, reason: string) => void,
  ) {
    for (const root of roots) this.addRoot(root);
    this.followLinks();
  }

  /** Whether a file of this name would be listed, were it on disk. */
  admits(file: string): boolean {
    const ignores = this.folders.get(path.dirname(file));
    return this.roots.includes(file) || (ignores !== undefined && !isIgnored(ignores, file));
  }

  /** Looks again at a file or folder, and gives the files that may have changed, come or gone. */
  refresh(target: string): string[] {
    if (path.basename(target) === '.gitignore') return this.refresh(path.dirname(target));
    const parent = path.dirname(target);
    const isRoot = this.roots.includes(target);
    if (!isRoot && !this.folders.has(parent)) {
      // A watcher may report a new file without the new folders around it.
      const mayBeNew = this.roots.some((root) => isWithin(root, parent));
      return mayBeNew ? this.refresh(parent) : [];
    }
    const before = this.remove(target);
    this.entries = 0;
    if (!isRoot) this.add(target, entryAt(target), this.folders.get(parent)!);
    for (const root of this.roots) if (isWithin(target, root)) this.addRoot(root);
    this.followLinks();
    // A build file decides whether a folder beside it is output.
    const beside = [...outputFolders]
      .filter(([, markers]) => markers.includes(path.basename(target)))
      .flatMap(([name]) => (isRoot ? [] : this.refresh(path.join(parent, name))));
    return [...new Set([...before, ...this.filesWithin(target), ...beside])];
  }

  private filesWithin(target: string): string[] {
    if (this.folders.has(target)) return [...this.files].filter((file) => isWithin(target, file));
    return this.files.has(target) ? [target] : [];
  }

  private remove(target: string): string[] {
    const files = this.filesWithin(target);
    for (const file of files) this.files.delete(file);
    if (!this.folders.has(target)) return files;
    for (const folder of this.folders.keys()) if (isWithin(target, folder)) this.folders.delete(folder);
    for (const [real, folder] of this.byRealPath) if (isWithin(target, folder)) this.byRealPath.delete(real);
    return files;
  }

  /** A root was asked for by name, so it counts even where it is ignored. */
  private addRoot(root: string): void {
    const kind = kindOf(root);
    if (kind === 'file') this.files.add(root);
    if (kind !== 'folder' || this.folders.has(root)) return;
    const folders = upToRepository(root);
    const above = isRepository(folders.at(-1)!) ? folders.slice(1).flatMap(ignoreFilesIn) : [];
    this.scan(root, isIgnored(above, root + path.sep) ? [] : above);
  }

  private add(target: string, entry: Dirent | Stats | undefined, ignores: IgnoreFile[]): void {
    if (entry?.isDirectory()) return this.addFolder(target, ignores);
    if (!entry || isIgnored(ignores, target)) return;
    const kind = entry.isSymbolicLink() ? kindOf(target) : entry.isFile() && 'file';
    if (kind === 'file') this.files.add(target);
    else if (kind === 'folder') this.links.push(target);
    else if (kind === undefined && sourceNames.test(path.basename(target)))
      this.skip(target, 'It is a link that leads to no file or folder.');
  }

  private addFolder(folder: string, ignores: IgnoreFile[]): void {
    if (!isOutput(folder) && !isIgnored(ignores, folder + path.sep)) this.scan(folder, ignores);
  }

  private followLinks(): void {
    for (let link; (link = this.links.shift());) this.addFolder(link, this.folders.get(path.dirname(link))!);
  }

  private scan(folder: string, outer: IgnoreFile[]): void {
    try {
      const real = realpathSync.native(folder);
      const isCycle = isWithin(real, realpathSync.native(path.dirname(folder)));
      if (!this.roots.includes(folder) && (isCycle || this.byRealPath.has(real))) return;
      this.byRealPath.set(real, folder);
      const entries = readdirSync(folder, { withFileTypes: true });
      const hasOwn = entries.some(({ name }) => name === '.gitignore' || name === '.git');
      const ignores = hasOwn ? [...ignoreFilesIn(folder), ...outer] : outer;
      this.folders.set(folder, ignores);
      for (const entry of entries) {
        if (this.entries > MAX_ENTRIES) return;
        if (++this.entries > MAX_ENTRIES)
          return this.skip(
            folder,
            `The search stopped here, after ${MAX_ENTRIES} files. Check a smaller folder.`,
          );
        this.add(path.join(folder, entry.name), entry, ignores);
      }
    } catch (error) {
      this.skip(folder, `It cannot be read: ${messageOf(error)}`);
    }
  }
}

function entryAt(target: string): Stats | undefined {
  try {
    return lstatSync(target);
  } catch {
    return undefined;
  }
}

function isOutput(folder: string): boolean {
  const name = path.basename(folder);
  if (name.startsWith('.') || name === 'node_modules') return true;
  return outputFolders.get(name)?.some((marker) => kindOf(path.join(folder, '..', marker))) ?? false;
}

function ignoreFilesIn(folder: string): IgnoreFile[] {
  return [path.join(folder, '.gitignore'), path.join(folder, '.git', 'info', 'exclude')]
    .filter((file) => kindOf(file) === 'file')
    .map((file) => ({ folder, patterns: ignorePatterns(decodeText(readFileSync(file))) }));
}

export function ignorePatterns(patterns: string | readonly string[]): Ignore {
  return ignore({ ignorecase: false, allowRelativePaths: true }).add(patterns);
}

/** The innermost ignore file with an opinion decides. A folder's path ends with a separator. */
function isIgnored(ignores: IgnoreFile[], target: string): boolean {
  for (const { folder, patterns } of ignores) {
    const relative = target.slice(path.join(folder, path.sep).length).replaceAll(path.sep, '/');
    const { ignored, unignored } = patterns.test(relative);
    if (ignored || unignored) return ignored;
  }
  return false;
}
