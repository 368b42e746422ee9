import { copyFileSync, existsSync, mkdirSync, renameSync } from 'node:fs';
import * as path from 'node:path';
import { agentJar, packageFile } from '../src/package-files';
import { cacheDir, fingerprint, maven, publish } from '../dev/tools';

/** Builds the Java agent with Maven, unless these very sources were built before. */
export async function buildAgent(): Promise<void> {
  const module = packageFile('probes', 'jvm');
  const built = path.join(
    cacheDir,
    'agent',
    fingerprint([path.join(module, 'pom.xml'), path.join(module, 'src', 'main')]),
  );
  const name = path.basename(agentJar);
  if (!existsSync(built)) {
    console.log('Building the Java agent…');
    await maven(module, ['clean', 'package', '-Dmaven.test.skip']);
    await publish(built, (folder) =>
      copyFileSync(path.join(module, 'target', name), path.join(folder, name)),
    );
  }
  mkdirSync(path.dirname(agentJar), { recursive: true });
  // A copy is written beside the jar and renamed, because a running JVM has the old one mapped.
  copyFileSync(path.join(built, name), `${agentJar}.new`);
  renameSync(`${agentJar}.new`, agentJar);
}
