import { type Command, Option } from 'commander';
import { once } from 'node:events';
import type { HistoryRequest, HistoryResult } from '../../app/history';
import { formatEntry } from '../entries';
import { type Flags, formatOption, parseCount, targetCommand } from '../options';
import { print, printJson, remark } from '../output';
import { terminal } from '../terminal';

export function register(program: Command): void {
  targetCommand(program, 'history')
    .description('show events, reconciles and watch requests in their order')
    .argument('[primary]', 'only its reconciles and the events for it: Kind/name or Kind/namespace/name')
    .option('-n, --namespace <namespace>', 'for a primary that names none')
    .option('--controller <name>', 'only this controller')
    .addOption(new Option('--type <type>', 'only these entries').choices(['event', 'reconcile', 'watch']))
    .option('--limit <count>', 'how many of the newest entries (default: 100)', parseCount)
    .option('-f, --follow', 'go on printing new entries; in JSON, one on each line')
    .addOption(formatOption())
    .action(
      async (
        target: string,
        primary: string | undefined,
        flags: Flags<HistoryRequest> & { follow?: boolean },
      ) => {
        const { followHistory, history } = await import('../../app/history');
        const request = { ...flags, target, primary };
        const format = flags.format === 'json' ? (entry: object) => JSON.stringify(entry) : formatEntry;
        const printEntries = async ({ entries, notes }: HistoryResult): Promise<void> => {
          notes.forEach(remark);
          for (const entry of entries) print(format(entry));
          if (process.stdout.writableNeedDrain) await once(process.stdout, 'drain');
        };
        if (flags.follow) return followHistory(request, terminal, printEntries);
        const result = await history(request, terminal);
        if (flags.format === 'json') return printJson(result);
        await printEntries(result);
        if (result.more) remark('There are earlier entries, which a higher --limit shows.');
        else if (result.entries.length === 0) remark('The history holds no such entry.');
      },
    );
}
