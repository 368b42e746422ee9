import { createWriteStream } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { constants, createGzip } from 'node:zlib';
import { messageOf } from '../../model/errors';
import type { Finding } from '../../model/finding';
import { serverSignatures } from '../../model/server-signatures';
import type { Signature } from '../../model/signature';
import { isPassing, NotKeptError } from '../errors';
import type { Feed, Reader, Session } from '../session';
import { ChangedTables } from '../snapshot/read-table';
import { isLocal } from '../targets';
import { type Disclosure, WithholdingReader } from '../withholding';
import { FORMAT, FORMAT_VERSION, MAX_RECORDING_BYTES } from './format';
import { FrameMaker } from './frames';

export interface RecordOptions extends Disclosure {
  /** How long to follow the operator. Without it, one frame is saved. */
  forMs?: number;
  /** Ends the following early. What was recorded is saved. */
  stop?: AbortSignal;
  /** What is kept of an error's message without `messages`. */
  signatures?: readonly Signature[];
  /** Called for each frame. It must word them from this reader, which gives only what the file may hold. */
  findings?: (reader: Reader) => Promise<Finding[]>;
  onFrame?(frames: number): void;
  intervalMs?: number;
  maxBytes?: number;
  /** How long an operator may be gone before the recording ends. */
  restartMs?: number;
}

export interface RecordResult {
  frames: number;
  /** It stopped early, at the size limit. */
  full: boolean;
  /** It stopped early, because the operator ended and did not come back. */
  ended: boolean;
}

/** How long the first frame is tried, however short the recording. */
const FIRST_FRAME_MS = 60_000;
/** A local process is started again at once or not at all. Kubernetes holds a crashed container back for 5 minutes. */
const RESTART_MS = { local: 10_000, elsewhere: 360_000 };

/** Writes beside `file` and renames at the end, so that a failure leaves an earlier file as it was. */
export async function record(
  session: Session,
  file: string,
  options: RecordOptions = {},
): Promise<RecordResult> {
  const partial = `${file}.${process.pid}.partial`;
  const result: RecordResult = { frames: 0, full: false, ended: false };
  try {
    // Each line is flushed, so that the file of a killed writer opens up to its last frame.
    const gzip = createGzip({ flush: constants.Z_SYNC_FLUSH });
    await pipeline(
      lines(session.unpaused, options, result),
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

async function* lines(feed: Feed, options: RecordOptions, result: RecordResult): AsyncGenerator<string> {
  const { forMs = 0, bodies = false, stop, intervalMs = 1000, maxBytes = MAX_RECORDING_BYTES } = options;
  const { restartMs = RESTART_MS[isLocal(feed) ? 'local' : 'elsewhere'] } = options;
  const messages = bodies || (options.messages ?? false);
  const [deadline, firstDeadline] = [Date.now() + forMs, Date.now() + Math.max(forMs, FIRST_FRAME_MS)];
  const changed = new ChangedTables();
  const listening = feed.onChange((change) => changed.add(change));
  const reader = new WithholdingReader(feed, options.signatures ?? serverSignatures, { messages, bodies });
  const maker = new FrameMaker(reader, bodies);
  const header = `${JSON.stringify({ format: FORMAT, version: FORMAT_VERSION, bodies, messages })}\n`;
  const end = `${JSON.stringify({ type: 'end' })}\n`;
  let room = maxBytes - header.length - end.length;
  try {
    yield header;
    for (;;) {
      const startedAt = Date.now();
      const { status } = feed;
      const last = startedAt >= deadline || stop?.aborted;
      result.ended = status.kind === 'disconnected' && startedAt - status.asOf >= restartMs;
      try {
        if (result.frames === 0 || status.kind === 'live') {
          for await (const line of maker.frame(changed.take(), await options.findings?.(reader))) {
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
        // The operator went away within a frame, or had no time for us. It may be back before the time is up.
        if (!(error instanceof NotKeptError || isPassing(error))) throw error;
        const hopeless =
          status.kind === 'recording' || result.ended || stop?.aborted || startedAt >= firstDeadline;
        if (result.frames === 0 && hopeless) throw error;
        maker.restart();
      }
      if (result.full || (result.frames > 0 && (last || result.ended))) break;
      // A large operator is read less often, so that it spends at most a fifth of the time on us.
      const pause = Math.min(Math.max(intervalMs, 4 * (Date.now() - startedAt)), deadline - Date.now());
      await sleep(result.frames === 0 ? intervalMs : Math.max(pause, 0), undefined, { signal: stop }).catch(
        () => undefined,
      );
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
