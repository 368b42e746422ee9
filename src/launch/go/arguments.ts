export const BUILDING = ['build', 'install', 'run', 'test'];

const TAKES_VALUE = new Set(
  `C o p asmflags buildmode compiler covermode coverpkg exec gccgoflags gcflags installsuffix ldflags mod modfile
  overlay pgo pkgdir tags toolexec debug-actiongraph debug-runtime-trace debug-trace bench benchtime blockprofile
  blockprofilerate count coverprofile cpu cpuprofile fuzz fuzzminimizetime fuzztime list memprofile memprofilerate
  mutexprofile mutexprofilefraction outputdir parallel run shuffle skip timeout trace vet`.split(/\s+/),
);

export interface Flag {
  name: string;
  value?: string;
  /** The one or two arguments that it was written as. */
  words: string[];
}

/** A command line of the Go tool that compiles the project. */
export interface Build {
  /** From `-C`. */
  folder?: string;
  flags: Flag[];
  /** The same command, with this overlay in the place of any other. */
  withOverlay(file: string): string[];
}

/** Undefined for any other command, and for `go run tool@version`, which ignores the project. */
export function readBuild(args: string[]): Build | undefined {
  // -C is the first flag, before the verb or after it.
  const early = flagAt(args, 0);
  if (early && early.name !== 'C') return undefined;
  const verbAt = early?.words.length ?? 0;
  const verb = args[verbAt] ?? '';
  if (!BUILDING.includes(verb)) return undefined;
  const late = flagAt(args, verbAt + 1);
  const change = early ?? (late?.name === 'C' ? late : undefined);
  const start = 1 + (change?.words.length ?? 0);

  const flags: Flag[] = [];
  const kept: string[] = [];
  let at = start;
  while (at < args.length && args[at] !== '--') {
    const flag = flagAt(args, at);
    // Only `go test` takes flags after its packages.
    if (flag ? flag.name === 'args' : verb !== 'test') break;
    if (flag) flags.push(flag);
    if (flag?.name !== 'overlay') kept.push(...(flag?.words ?? [args[at]!]));
    at += flag?.words.length ?? 1;
  }
  const rest = args.slice(at);
  const target = rest.find((word) => word !== '--') ?? '';
  const isFile = /^[./]|\.go$/.test(target);
  if (verb !== 'test' && target.includes('@') && !isFile) return undefined;
  return {
    folder: change?.value,
    flags,
    withOverlay: (file) => [...args.slice(0, start), `-overlay=${file}`, ...kept, ...rest],
  };
}

/** Each of them is one word, which may be in quotes. */
export function readGoFlags(text: string): Flag[] {
  return [...text.matchAll(/"([^"]*)"|'([^']*)'|\S+/g)].flatMap(
    ([word, double, single]) => flagAt([double ?? single ?? word], 0) ?? [],
  );
}

function flagAt(args: string[], at: number): Flag | undefined {
  const [, name, value] = /^--?([^-=][^=]*)(?:=(.*))?$/s.exec(args[at] ?? '') ?? [];
  if (!name) return undefined;
  const words = args.slice(at, at + (value === undefined && TAKES_VALUE.has(name) ? 2 : 1));
  return { name, value: value ?? words[1], words };
}
