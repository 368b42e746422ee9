import { type Command, InvalidArgumentError, Option } from 'commander';

export type Format = 'text' | 'json';

const unitMs: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };

/** What commander makes of the options of a request, which are named as its members. */
export type Flags<Request, F = Format> = Omit<Request, 'target'> & { format: F };

/** Declares a command whose first argument is a TARGET. */
export function targetCommand(program: Command, name: string): Command {
  return program
    .command(name)
    .argument('<target>', 'a pid, a URL, pod/NAME, deployment/NAME or a recording')
    .option('--operator-namespace <namespace>', "of the pod or deployment (default: the context's)")
    .option('--kubeconfig <file>', 'as for kubectl')
    .option('--context <name>', 'as for kubectl')
    .option('--token-file <file>', "holds the probe's token (default: CACHEGLASS_TOKEN)");
}

export function formatOption(...more: string[]): Option {
  return new Option('--format <format>', 'what to print').choices(['text', 'json', ...more]).default('text');
}

export function projectOption(): Option {
  return new Option(
    '--project <folder>',
    "the operator's source, for lines and the config file (default: the working folder)",
  );
}

export function parseCount(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

/** In milliseconds. */
export function parseDuration(text: string): number {
  if (!/^(\d+(\.\d+)?(ms|s|m|h))+$/.test(text))
    throw new InvalidArgumentError('Write it like 30s, 5m or 1m30s.');
  return [...text.matchAll(/([\d.]+)([a-z]+)/g)].reduce(
    (sum, [, count, unit]) => sum + Number(count) * unitMs[unit!]!,
    0,
  );
}
