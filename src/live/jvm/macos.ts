import { readPart } from './file-parts';
import { takesValue } from './launch';
import type { ProcessFacts, ProcessTable } from './process-facts';
import { run } from './run';

const MAX_COUNTERS_BYTES = 1 << 20;

/** Asks `ps` and `lsof`, in options that their BSD and Linux versions share. */
export const macosProcesses: ProcessTable = {
  async jvms() {
    const { stdout } = await run('ps', ['-A', '-ww', '-o', 'pid=', '-o', 'comm=']);
    const pids = [...stdout.matchAll(/^\s*(\d+) +(?:.*\/)?java$/gm)].map((match) => Number(match[1]));
    return (await Promise.all(pids.map(inspect))).filter((facts) => facts !== undefined);
  },
  inspect,
};

async function inspect(pid: number): Promise<ProcessFacts | undefined> {
  const [ps, lsof] = await Promise.all([
    run('ps', ['-ww', '-p', String(pid), '-o', 'uid=', '-o', 'state=', '-o', 'args=']),
    run('lsof', ['-n', '-P', '-p', String(pid), '-Ffn']),
  ]);
  const [, uid, state = '', command = ''] = /^\s*(\d+)\s+(\S+)\s+(.*)/s.exec(ps.stdout) ?? [];
  if (!uid || state.startsWith('Z')) return undefined;
  const files = [...lsof.stdout.matchAll(/^f(.*)\nn(.*)$/gm)].map(([, use, file = '']) => ({ use, file }));
  return {
    pid,
    executable: files.find(({ use }) => use === 'txt')?.file,
    args: splitCommand(command.trim(), await javaCommandOf(files)),
    jvmLibrary: files.find(({ file }) => /\/libjvm\.(dylib|so)$/.test(file))?.file,
    cwd: files.find(({ use }) => use === 'cwd')?.file,
    openFiles: files.map(({ file }) => file),
    environment: {},
    apart: Number(uid) === process.getuid?.() ? undefined : 'user',
    suspended: state.startsWith('T'),
  };
}

/** The main class or jar and the program's arguments, as the JVM publishes them among its performance counters. */
async function javaCommandOf(files: { file: string }[]): Promise<string | undefined> {
  const counters = files.find(({ file }) => /\/hsperfdata_[^/]*\/\d+$/.test(file));
  const bytes = counters && (await readPart(counters.file, MAX_COUNTERS_BYTES));
  return /sun\.rt\.javaCommand\0+([^\0]+)/.exec(bytes?.toString() ?? '')?.[1];
}

/** `ps` joins arguments with spaces. Before the main class or jar, a word that starts no argument is joined back. */
export function splitCommand(command: string, javaCommand?: string): string[] {
  const words = command.split(' ');
  const mainAt = mainIn(words, javaCommand);
  const args: string[] = [];
  for (const word of words.slice(0, mainAt)) {
    const last = args.at(-1);
    if (last === undefined || /^[-@]/.test(word) || takesValue(last)) args.push(word);
    else if (last.startsWith('@') && !word.includes('/')) args.push(word);
    else args.push(`${args.pop()} ${word}`);
  }
  const rest = words.slice(mainAt);
  const jarEnd = args.at(-1) === '-jar' ? rest.findIndex((word) => /\.[jw]ar$/i.test(word)) + 1 : 0;
  return [...args, ...(jarEnd > 0 ? [rest.slice(0, jarEnd).join(' ')] : []), ...rest.slice(jarEnd)];
}

/** Past the end when it cannot be told: a word of a property's value may be a secret, and must not become the name. */
function mainIn(words: string[], javaCommand: string | undefined): number {
  const command = words.join(' ');
  const published = javaCommand ? command.lastIndexOf(` ${javaCommand}`) : -1;
  if (published >= 0) return command.slice(0, published).split(' ').length;
  const named = words.findIndex((word) => ['-jar', '-m', '--module'].includes(word));
  if (named >= 0) return named + 1;
  let option = '';
  const found = words.findIndex((word, at) => {
    if (word.startsWith('-')) option = word;
    if (at === 0 || takesValue(words[at - 1]!)) return false;
    return (option.startsWith('-D') ? /^([a-z]\w*\.)+[A-Z][\w$]*$/ : /^([a-z]\w*\.)*[A-Z][\w$]*$/).test(word);
  });
  return found >= 0 ? found : words.length;
}
