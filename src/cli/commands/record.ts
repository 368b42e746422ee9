import type { Command } from 'commander';
import type { RecordRequest } from '../../app/record';
import { parseDuration, operatorCommand } from '../options';
import { remark } from '../output';
import { terminal } from '../terminal';

export function register(program: Command): void {
  operatorCommand(program, 'record')
    .description("save an operator's state and history to a file, by default without errors' free text")
    .requiredOption('-o, --output <file>', 'by convention ending in .cacheglass')
    .option('--for <duration>', 'keep recording, such as 30s or 1m30s; Ctrl-C ends it early', parseDuration)
    .option('--messages', 'include error messages, with known secrets masked')
    .option(
      '--bodies',
      "include object bodies and error messages, with Secrets' data and known secrets masked",
    )
    .action(async (target: string, flags: Omit<RecordRequest, 'target'> & { for?: number }) => {
      const { recordTarget } = await import('../../app/record');
      const stop = new AbortController();
      for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stop.abort());
      const request = { ...flags, target, forMs: flags.for };
      const { name, frames, holds, notes } = await recordTarget(request, {
        ...terminal,
        signal: stop.signal,
      });
      notes.forEach(remark);
      remark(`Saved ${frames} ${frames === 1 ? 'frame' : 'frames'} of ${name} to ${flags.output}. ${holds}`);
    });
}
