import { existsSync, readdirSync, readFileSync } from 'node:fs';
import * as path from 'node:path';
import { installFromCondaForge } from '../../dev/tools';

/** The home of a JDK of this major version: an installed one, or else conda-forge's. */
export async function jdkHome(major: number): Promise<string> {
  const under = (folder: string, ...inner: string[]) =>
    existsSync(folder) ? readdirSync(folder).map((name) => path.join(folder, name, ...inner)) : [];
  const matches = (home: string | undefined) =>
    home &&
    existsSync(path.join(home, 'release')) &&
    new RegExp(`^JAVA_VERSION="${major}\\b`, 'm').test(readFileSync(path.join(home, 'release'), 'utf8'));
  const installed = [
    process.env[`JAVA_HOME_${major}`],
    process.env.JAVA_HOME,
    ...under('/usr/lib/jvm'),
    ...under('/Library/Java/JavaVirtualMachines', 'Contents', 'Home'),
  ].find(matches);
  if (installed) return installed;
  const prefix = await installFromCondaForge(`jdk-${major}`, [`openjdk=${major}`]);
  if (!prefix)
    throw new Error(`JDK ${major} was not found. Install it, and set JAVA_HOME_${major} to its folder.`);
  return path.join(prefix, 'lib', 'jvm');
}
