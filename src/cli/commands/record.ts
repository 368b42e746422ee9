import { type Command, InvalidArgumentError } from 'commander';
import { remark } from '../output';
import { liveTarget, targetCommand, type TargetOptions } from '../target';

interface Options extends TargetOptions {
  output: string;
  for?: number;
  bodies?: boolean;
}

const unitMs: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };

export function register(program: Command): void {
  targetCommand(program, 'record')
    .description("save an operator's state and history to a file")
    .requiredOption('-o, --output <file>', 'by convention ending in .cacheglass')
    .option('--for <duration>', 'keep recording, such as 30s or 1m30s; Ctrl-C ends it early', parseDuration)
    .option('--bodies', 'include object bodies; Secret values are never included')
    .action(recordTarget);
}

function parseDuration(text: string): number {
  if (!/^(\d+(\.\d+)?(ms|s|m|h))+$/.test(text))
    throw new InvalidArgumentError('Write it like 30s, 5m or 1m30s.');
  return [...text.matchAll(/([\d.]+)([a-z]+)/g)].reduce(
    (sum, [, count, unit]) => sum + Number(count) * unitMs[unit!]!,
    0,
  );
}

async function recordTarget(text: string, options: Options): Promise<void> {
  const target = await liveTarget(text, options);
  if (!target) throw new Error(`${text} is a file. Only a running operator can be recorded.`);
  const { attach, record } = await import('../../live');
  const { Diagnoser } = await import('../../rules/engine/live');
  const { lookUntilSettled } = await import('../diagnosis');
  const { connectCluster } = await import('../../cluster');
  const session = await attach(target);
  const diagnoser = new Diagnoser(session, { cluster: (await connectCluster(session, options)).cluster });
  const stop = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stop.abort());
  try {
    // A single frame has no later one to hold what takes time to find.
    const findings = async () =>
      options.for ? diagnoser.diagnose() : (await lookUntilSettled(diagnoser)).findings;
    const { frames, full } = await record(session, options.output, {
      forMs: options.for,
      bodies: options.bodies,
      stop: stop.signal,
      findings,
    });
    if (full) remark('The recording reached its size limit and ended early.');
    if ('reason' in session.status)
      remark(`The operator was out of reach at the end. ${session.status.reason}`);
    remark(
      `Saved ${frames} ${frames === 1 ? 'frame' : 'frames'} of ${session.info.name} to ${options.output}.`,
    );
  } finally {
    diagnoser.close();
    session.close();
  }
}
