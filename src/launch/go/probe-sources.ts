import { readdir, readFile } from 'node:fs/promises';
import * as path from 'node:path';
import { packageFile } from '../../package-files';

export const RUNTIME = 'sigs.k8s.io/controller-runtime';
/** What the import paths of the probe's packages start with, unless they were copied into a module. */
export const PROBE_PATH = 'cacheglass.internal';
/** Where Add Probe to Go Project puts them in a module. */
export const PROBE_FOLDER = 'third_party/cacheglass';
/** Before 0.19, controller-runtime's queues have no type parameter. */
export const OLDEST_RUNTIME = 19;

export type ProbePackage = 'probe' | 'ctrlprobe';

/** 21 for v0.21.3. Infinite for a version that does not tell its age, such as the v0.0.0 of a replaced module. */
export function minorOf(version: string): number {
  return Number(/^v0\.(\d+)\./.exec(version)?.[1]) || Infinity;
}

/**
 * A package's Go files by name, for this minor version of controller-runtime. The choice between the files that have
 * a `controller_runtime_before_0_N` constraint is made here, so that the user's build needs no tag.
 */
export async function probeSources(name: ProbePackage, minor: number): Promise<Record<string, string>> {
  const folder = packageFile('probes', 'go', name);
  const sources: Record<string, string> = {};
  for (const file of (await readdir(folder, { recursive: true })).sort()) {
    if (!file.endsWith('.go') || file.endsWith('_test.go')) continue;
    const text = await readFile(path.join(folder, file), 'utf8');
    const [constraint = '', not, before] =
      /^\/\/go:build (!?)controller_runtime_before_0_(\d+)\s+/.exec(text) ?? [];
    if (!before || minor < Number(before) === !not) sources[file] = text.slice(constraint.length);
  }
  return sources;
}
