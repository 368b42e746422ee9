import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import * as path from 'node:path';

/** Contents by relative path. */
export type Files = Record<string, string | Buffer>;

/**
 * Gives a folder outside the project that has these files. It is named after them, or after a `key` that decides them,
 * and never changes: a JVM may hold a file of it, and Go's build cache knows a package by its path.
 */
export function store(name: string, files: Files): Promise<string>;
export function store(name: string, files: () => Promise<Files>, key: string[]): Promise<string>;
export async function store(
  name: string,
  files: Files | (() => Promise<Files>),
  key?: string[],
): Promise<string> {
  const hash = createHash('sha256');
  for (const part of key ?? Object.entries(files as Files).flat()) hash.update(part).update('\0');
  const root = path.resolve(process.env.CACHEGLASS_CACHE || path.join(homedir(), '.cacheglass'), 'launch');
  const folder = path.join(root, `${name}-${hash.digest('hex').slice(0, 16)}`);
  if (existsSync(folder)) return folder;

  const contents = typeof files === 'function' ? await files() : files;
  await mkdir(root, { recursive: true, mode: 0o700 });
  const draft = await mkdtemp(`${folder}.draft-`);
  try {
    for (const [file, content] of Object.entries(contents)) {
      await mkdir(path.dirname(path.join(draft, file)), { recursive: true });
      const isScript = typeof content === 'string' && content.startsWith('#!');
      await writeFile(path.join(draft, file), content, { mode: isScript ? 0o755 : 0o644 });
    }
    await rename(draft, folder);
  } catch (error) {
    // Another process may have been first.
    if (!existsSync(folder)) throw error;
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
  return folder;
}
