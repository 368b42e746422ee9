import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import * as path from 'node:path';
import { agentJar } from '../../package-files';
import type { Host } from '../core/host';

/**
 * A copy of the agent outside the extension's folder, which an update deletes. A terminal outlives updates, and no
 * JVM in it would start with a `-javaagent` that is gone.
 */
export async function stableAgentJar(host: Host): Promise<string> {
  const jar = await readFile(agentJar);
  const version = createHash('sha256').update(jar).digest('hex').slice(0, 12);
  const copy = path.join(host.context.globalStorageUri.fsPath, 'agents', version, path.basename(agentJar));
  if (!existsSync(copy)) {
    const draft = `${copy}.${crypto.randomUUID()}`;
    await mkdir(path.dirname(copy), { recursive: true });
    await writeFile(draft, jar);
    await rename(draft, copy);
  }
  return copy;
}
