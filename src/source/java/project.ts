import * as path from 'node:path';
import type { Build } from '../../model/build';
import type { Catalog, Mark } from './catalog';
import type { JavaFile } from './syntax/java-file';

/** The workspace as one analysis sees it. It notes what the analysis asked, so that only a relevant change redoes it. */
export class Project {
  readonly asked = new Set<string>();
  readonly consulted = new Set<JavaFile>();

  constructor(private readonly catalog: Catalog) {}

  find(key: string): string[] {
    this.asked.add(key);
    return this.catalog.find(key);
  }

  /** Files of this name, those that share the most folders with `near` first. */
  named(name: string, near: string): string[] {
    return nearestFirst(this.find(`name:${name}`), near);
  }

  /** The texts of the files in this file's module that bear the mark. A test's count only for a test. */
  marked(mark: Mark, near: string): string[] {
    const module = this.buildOf(near)?.file;
    return this.find(`mark:${mark}`)
      .filter((file) => this.buildOf(file)?.file === module && (!isTestSource(file) || isTestSource(near)))
      .map((file) => this.text(file) ?? '');
  }

  parse(file: string): JavaFile | undefined {
    this.asked.add(`file:${file}`);
    const parsed = this.catalog.parse(file);
    if (parsed) this.consulted.add(parsed);
    return parsed;
  }

  text(file: string): string | undefined {
    return this.derive(file, String);
  }

  derive<T>(file: string, compute: (text: string) => T): T | undefined {
    this.asked.add(`file:${file}`);
    return this.catalog.derive(file, compute);
  }

  buildOf(file: string): Build | undefined {
    return this.catalog.files.buildOf(file);
  }
}

export function nearestFirst(files: string[], near: string): string[] {
  return files.sort((a, b) => sharedFolders(b, near) - sharedFolders(a, near) || (a < b ? -1 : 1));
}

export function sharedFolders(a: string, b: string): number {
  const others = b.split(path.sep);
  const differing = a.split(path.sep).findIndex((segment, index) => segment !== others[index]);
  return differing < 0 ? others.length : differing;
}

export function isTestSource(file: string): boolean {
  return /[\\/]src[\\/]test[\\/]/.test(file);
}
