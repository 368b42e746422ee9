import { readFile, stat } from 'node:fs/promises';
import * as path from 'node:path';
import type { ProcessFacts } from './process-facts';

/** How a JVM was started. */
export interface Launch {
  /** In the order that the JVM applies them, so the last of a kind wins. */
  options: string[];
  /** Absolute where the working folder is known. With `-jar`, that jar. */
  classpath: string[];
  /** A class, a module or a jar. */
  main: string;
  programArgs: string[];
}

const MAX_ARGUMENT_FILE_BYTES = 4 << 20;
const CLASSPATH = ['-cp', '-classpath', '--class-path', '-p', '--module-path'];
const TAKES_VALUE =
  /^--(add-(modules|opens|exports|reads)|patch-module|limit-modules|upgrade-module-path|source|enable-native-access)$/;

export async function launchOf({ args, cwd, environment }: ProcessFacts): Promise<Launch> {
  const resolve = (file: string) => (cwd ? path.resolve(cwd, file) : file);
  const options = splitOptions(environment.JAVA_TOOL_OPTIONS ?? '');
  const words = [...splitOptions(environment.JDK_JAVA_OPTIONS ?? ''), ...args.slice(1)];
  let paths: string[] = [];
  let main = '';
  for (let files = 0; !main && words.length > 0;) {
    const word = words.shift()!;
    const [name = '', value] = word.split(/=(.*)/s);
    if (word.startsWith('@') && files++ < 16) words.unshift(...(await readArguments(resolve(word.slice(1)))));
    else if (CLASSPATH.includes(name)) paths.push(...(value ?? words.shift() ?? '').split(path.delimiter));
    else if (word === '-jar') paths = [(main = words.shift() ?? '')];
    else if (name === '-m' || name === '--module') main = value ?? words.shift() ?? '';
    else if (TAKES_VALUE.test(word)) options.push(`${word}=${words.shift()}`);
    else if (word.startsWith('-')) options.push(word);
    else main = word;
  }
  options.push(...splitOptions(environment._JAVA_OPTIONS ?? ''));
  if (paths.length === 0) paths = environment.CLASSPATH?.split(path.delimiter) ?? [];
  return { options, classpath: paths.filter(Boolean).map(resolve), main, programArgs: words };
}

/** Whether the next argument is this option's value. */
export function takesValue(option: string): boolean {
  return CLASSPATH.includes(option) || TAKES_VALUE.test(option);
}

/** Whether a `-XX:+Flag` is on or off, if it was given at all. */
export function flagOf({ options }: Launch, name: string): boolean | undefined {
  const given = options.findLast((option) => option === `-XX:+${name}` || option === `-XX:-${name}`);
  return given === undefined ? undefined : given[4] === '+';
}

async function readArguments(file: string): Promise<string[]> {
  try {
    const stats = await stat(file);
    if (!stats.isFile() || stats.size > MAX_ARGUMENT_FILE_BYTES) return [];
    const text = await readFile(file, 'utf8');
    return splitOptions(text.replace(/^\s*#.*$/gm, '')).map((word) => word.replaceAll('\\\\', '\\'));
  } catch {
    // Launchers often delete the file once the JVM has started.
    return [];
  }
}

/** As the JVM reads `JAVA_TOOL_OPTIONS`: spaces divide, and either kind of quote protects. */
export function splitOptions(text: string): string[] {
  return (text.match(/(?:"[^"]*"|'[^']*'|[^\s"']+)+/g) ?? []).map((word) =>
    word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'),
  );
}
