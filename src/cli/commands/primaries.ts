import { type Command, InvalidArgumentError } from 'commander';
import type { PrimariesRequest, PrimariesResult } from '../../app/primaries';
import { VERDICT_STATES, type VerdictState } from '../../model/operator/verdict';
import { type Flags, formatOption, parseCount, targetCommand } from '../options';
import { print, printJson, remark, table } from '../output';
import { terminal } from '../terminal';
import { formatCounts } from '../verdicts';

export function register(program: Command): void {
  targetCommand(program, 'primaries')
    .description('list primaries with their verdicts, worst first')
    .option('--state <states>', `only these, with commas between: ${VERDICT_STATES.join(', ')}`, parseStates)
    .option('--controller <name>', 'only this controller, by its name or the kind that it reconciles')
    .option('-n, --namespace <namespace>', 'only this namespace (default: all)')
    .option('--limit <count>', 'print at most this many (default: all)', parseCount)
    .addOption(formatOption())
    .action(async (target: string, flags: Flags<PrimariesRequest>) => {
      const result = await (await import('../../app/primaries')).primaries({ ...flags, target }, terminal);
      if (flags.format === 'json') return printJson(result);
      if (result.items.length > 0) print(formatPrimaries(result));
      remark(result.total === 0 ? 'There is no such primary.' : `${formatCounts(result)}.`);
      result.notes.forEach(remark);
    });
}

function parseStates(text: string, earlier: VerdictState[] = []): VerdictState[] {
  const states = text.split(',').map((word) => {
    const state = VERDICT_STATES.find((each) => each === word.trim().toLowerCase());
    if (!state) throw new InvalidArgumentError(`The states are ${VERDICT_STATES.join(', ')}.`);
    return state;
  });
  return [...earlier, ...states];
}

function formatPrimaries({ items }: PrimariesResult): string {
  // Two controllers may reconcile one kind.
  const distinct = (values: string[]): number => new Set(values).size;
  const byController =
    distinct(items.map(({ controller }) => controller)) > distinct(items.map(({ kind }) => kind));
  const rows = items.map(({ controller, kind, namespace, name, summary }) => [
    byController ? controller : kind,
    namespace,
    name,
    summary,
  ]);
  return table([[byController ? 'CONTROLLER' : 'KIND', 'NAMESPACE', 'NAME', 'STATE'], ...rows]);
}
