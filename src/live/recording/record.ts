import { createWriteStream } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { constants, createGzip } from 'node:zlib';
import { messageOf } from '../../model/errors';
import type { Finding } from '../../model/finding';
import { NotKeptError } from '../errors';
import type { Session } from '../session';
import { ChangedTables } from '../snapshot/read-table';
import { FORMAT, FORMAT_VERSION, MAX_RECORDING_BYTES } from './format';
import { FrameMaker } from './frames';

export interface RecordOptions {
  /** How long to follow the operator. Without it, one frame is saved. */
  forMs?: number;
  /** Include object bodies, and the values in diffs. Secret values never leave the probe. */
  bodies?: boolean;
  /** Ends the following early. What was recorded is saved. */
  stop?: AbortSignal;
  /** Called for each frame. */
  findings?: () => Promise<Finding[]>;
  onFrame?(frames: number): void;
  intervalMs?: number;
  maxBytes?: number;
}

export interface RecordResult {
  frames: number;
  /** It stopped early, at the size limit. */
  full: boolean;
}

/** Writes beside `file` and renames at the end, so that a failure leaves an earlier file as it was. */
export async function record(
  session: Session,
  file: string,
  options: RecordOptions = {},
): Promise<RecordResult> {
  const partial = `${file}.${process.pid}.partial`;
  const result: RecordResult = { frames: 0, full: false };
  try {
    // Each line is flushed, so that the file of a killed writer opens up to its last frame.
    const gzip = createGzip({ flush: constants.Z_SYNC_FLUSH });
    await pipeline(
      lines(session, options, result),
      gzip,
      createWriteStream(partial, { flags: 'wx', mode: 0o600, flush: true }),
    );
    await rename(partial, file);
    return result;
  } catch (error) {
    if (result.frames === 0) await rm(partial).catch(() => undefined);
    const kept = result.frames > 0 ? ` What was recorded is in ${partial}.` : '';
    throw new Error(`Could not record to ${file}: ${messageOf(error).replace(/\.$/, '')}.${kept}`, {
      cause: error,
    });
  }
}

async function* lines(
  session: Session,
  options: RecordOptions,
  result: RecordResult,
): AsyncGenerator<string> {
  const { forMs = 0, bodies = false, stop, intervalMs = 1000, maxBytes = MAX_RECORDING_BYTES } = options;
  const deadline = Date.now() + forMs;
  const changed = new ChangedTables();
  const listening = session.onChange((change) => changed.add(change));
  const maker = new FrameMaker(session, bodies);
  const header = `${JSON.stringify({ format: FORMAT, version: FORMAT_VERSION, bodies })}\n`;
  const end = `${JSON.stringify({ type: 'end' })}\n`;
  let room = maxBytes - header.length - end.length;
  try {
    yield header;
    while (!result.full) {
      const startedAt = Date.now();
      const last = startedAt >= deadline || stop?.aborted;
      try {
        if (result.frames === 0 || session.status.kind === 'live') {
          for await (const line of maker.frame(changed.take(), options.findings)) {
            const text = `${JSON.stringify(line)}\n`;
            room -= Buffer.byteLength(text);
            result.full = room < 0;
            if (result.full) break;
            yield text;
          }
          if (!result.full) result.frames++;
          options.onFrame?.(result.frames);
        }
      } catch (error) {
        // The operator went away within a frame. It may come back before the time is up.
        if (!(error instanceof NotKeptError) || result.frames === 0) throw error;
        maker.restart();
      }
      if (last || result.full) break;
      // A large operator is read less often, so that it spends at most a fifth of the time on us.
      const pause = Math.min(Math.max(intervalMs, 4 * (Date.now() - startedAt)), deadline - Date.now());
      await sleep(Math.max(pause, 0), undefined, { signal: stop }).catch(() => undefined);
    }
    if (result.frames === 0)
      throw new Error(
        `The state is larger than the limit of ${maxBytes >> 20} MB.${bodies ? ' Record without bodies' : ''}`,
      );
    yield end;
  } finally {
    listening.dispose();
  }
}
