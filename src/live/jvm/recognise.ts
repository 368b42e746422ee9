import { readdir } from 'node:fs/promises';
import * as path from 'node:path';
import { readPart } from './file-parts';
import type { Launch } from './launch';
import type { ProcessFacts } from './process-facts';

const CORE_JAR = 'operator-framework-core';
const CORE_CLASS = 'io/javaoperatorsdk/operator/Operator.class';
const MAX_JARS_OPENED = 8;
const MAX_DIRECTORY_BYTES = 32 << 20;

/** These hold an operator's jars open in order to compile or index it. */
const TOOLS =
  /equinox\.launcher|org\.eclipse\.jdt|GradleDaemon|gradle-wrapper|GradleWrapperMain|gradle-(cli-main|launcher)|com\.intellij\.idea|org\.jetbrains\.|sun\.tools\.javac|sonarlint|language-?server/i;
const MAVEN = /plexus\.classworlds|MavenWrapperMain/;

/** Whether JOSDK is among its libraries, however they are packaged. */
export async function looksLikeOperator(facts: ProcessFacts, launch: Launch): Promise<boolean> {
  if (TOOLS.test(launch.main)) return false;
  if (MAVEN.test(launch.main) && !launch.programArgs.some((goal) => /^exec:java\b/.test(goal))) return false;
  if ([...launch.classpath, ...facts.openFiles].some(isCoreJar)) return true;
  for (const folder of libraryFolders(launch))
    if ((await readdir(folder).catch(() => [])).some(isCoreJar)) return true;
  for (const jar of launch.classpath.filter((entry) => /\.[jw]ar$/i.test(entry)).slice(0, MAX_JARS_OPENED)) {
    const names = await zipDirectory(jar);
    if (names.includes(CORE_CLASS) || names.includes(CORE_JAR)) return true;
  }
  return false;
}

export function nameOf({ pid, cwd }: ProcessFacts, { main }: Launch): string {
  const project = cwd && path.basename(cwd);
  if (MAVEN.test(main)) return project || 'Maven';
  if (!/\.[jw]ar$/i.test(main)) return main.split(/[./]/).at(-1) || `java ${pid}`;
  const name = path.basename(main).slice(0, -4);
  return (name === 'quarkus-run' && project) || name;
}

/** GraalVM gives the heap of an image a section of its own, whose name is near one end of the file. */
export async function isNativeImage({ executable }: ProcessFacts): Promise<boolean> {
  if (!executable) return false;
  const ends = await Promise.all([readPart(executable, 16 << 10), readPart(executable, -(16 << 10))]);
  return ends.some((bytes) => bytes.includes('svm_heap'));
}

function isCoreJar(file: string): boolean {
  return path.basename(file).includes(CORE_JAR);
}

/** Wildcard entries, and where the manifest of a thin jar or of Quarkus usually points. */
function libraryFolders({ classpath, main }: Launch): string[] {
  const wildcards = classpath.filter((entry) => entry.endsWith('*')).map((entry) => path.dirname(entry));
  if (!main.endsWith('.jar') || !classpath[0]) return wildcards;
  return ['lib', 'libs', 'lib/main'].map((folder) => path.join(path.dirname(classpath[0]!), folder));
}

/** The end of a zip file, which names its entries. */
async function zipDirectory(file: string): Promise<Buffer> {
  const trailerRoom = 66 << 10;
  const tail = await readPart(file, -trailerRoom);
  const end = tail.lastIndexOf('PK\x05\x06');
  if (end < 0 || end + 16 > tail.length) return Buffer.alloc(0);
  const zip64Records = 76;
  const length = tail.readUInt32LE(end + 12) + zip64Records + tail.length - end;
  return readPart(file, -Math.min(length, MAX_DIRECTORY_BYTES));
}
