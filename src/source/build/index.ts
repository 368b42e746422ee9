import * as path from 'node:path';
import type { Build } from '../../model/build';
import type { Files } from '../frontend';
import { upFrom } from '../workspace/paths';
import { Gradle } from './gradle';
import { Maven } from './maven';
import { summarize } from './summary';

const buildFiles = ['pom.xml', 'build.gradle', 'build.gradle.kts'];

/** Whether a change to this file can change a build. Any XML file may be a parent or an assembly descriptor. */
export function isBuildInput(file: string): boolean {
  return /\.(xml|gradle|gradle\.kts|toml)$|gradle\.properties$/.test(file);
}

/** The Maven and Gradle modules of a workspace, each read when first asked for. Nothing is run or downloaded. */
export class Builds {
  private readonly fileByFolder = new Map<string, string>();
  private readonly builds = new Map<string, Build | undefined>();
  private readonly maven: Maven;
  private readonly gradle: Gradle;

  constructor(files: Files) {
    for (const name of buildFiles.toReversed())
      for (const file of files.withSuffix(path.sep + name)) this.fileByFolder.set(path.dirname(file), file);
    this.maven = new Maven(files);
    this.gradle = new Gradle(files);
  }

  all(): Build[] {
    return [...this.fileByFolder.values()].flatMap((file) => this.read(file) ?? []);
  }

  of(file: string): Build | undefined {
    const folder = upFrom(path.dirname(file)).find((each) => this.fileByFolder.has(each));
    return folder === undefined ? undefined : this.read(this.fileByFolder.get(folder)!);
  }

  private read(file: string): Build | undefined {
    if (!this.builds.has(file)) {
      const tool = file.endsWith('.xml') ? this.maven : this.gradle;
      this.builds.set(
        file,
        summarize(file, (each) => tool.module(each)),
      );
    }
    return this.builds.get(file);
  }
}
