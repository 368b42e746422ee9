import { type Command, InvalidArgumentError, Option } from 'commander';
import { millisecondsOf } from '../model/duration';

export type Format = 'text' | 'json';

/** What commander makes of the options of a request, which are named as its members. */
export type Flags<Request, F = Format> = Omit<Request, 'target'> & { format: F };

/** Declares a command that reads a TARGET. */
export function targetCommand(program: Command, name: string, argument = '<target>'): Command {
  return operatorCommand(program, name, argument).option(
    '--at <moment>',
    'of a recording: 14:03:27, 20s from its start, or -5s from its end',
  );
}

/** Declares a command whose first argument is a TARGET. */
export function operatorCommand(program: Command, name: string, argument = '<target>'): Command {
  return program
    .command(name)
    .argument(argument, 'a pid, a URL, pod/NAME, deployment/NAME or a recording')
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
  const ms = millisecondsOf(text);
  if (ms === undefined) throw new InvalidArgumentError('Write it like 30s, 5m or 1m30s.');
  return ms;
}
