import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { pipeline, Readable } from 'node:stream';
import { constants, createGunzip } from 'node:zlib';

export type LogInput = AsyncIterable<Uint8Array | string> | Iterable<Uint8Array | string>;

/** The input is not text that Cacheglass can read. */
export class UnreadableLogError extends Error {}

const HEAD_BYTES = 4;
const GZIP = Buffer.from([0x1f, 0x8b]);
const ZIP = Buffer.from('PK\x03\x04');

/** The text of a log, unpacked if it is gzip. */
export async function* textOf(input: LogInput): AsyncGenerator<string> {
  let { head, pieces } = await peek(input);
  const isA = (magic: Buffer): boolean => head.subarray(0, magic.length).equals(magic);
  if (isA(ZIP)) throw new UnreadableLogError('The log is in a zip archive. Unpack it first.');
  if (isA(GZIP)) {
    // With this flush, a file that is still being written is read as far as it goes.
    const gunzip = createGunzip({ finishFlush: constants.Z_SYNC_FLUSH });
    ({ head, pieces } = await peek(pipeline(Readable.from(pieces), gunzip, () => undefined)));
  }
  const decoder = new TextDecoder(getBOMEncoding(head) ?? 'utf-8');
  for await (const piece of pieces)
    yield typeof piece === 'string' ? piece : decoder.decode(piece, { stream: true });
}

async function peek(input: LogInput): Promise<{ head: Buffer; pieces: AsyncIterable<Uint8Array | string> }> {
  const rest = (async function* () {
    yield* input;
  })();
  const seen: (Uint8Array | string)[] = [];
  let head = Buffer.alloc(0);
  while (head.length < HEAD_BYTES) {
    const next = await rest.next();
    if (next.done) break;
    seen.push(next.value);
    head = Buffer.concat([head, Buffer.from(next.value.slice(0, HEAD_BYTES))]);
  }
  const pieces = (async function* () {
    yield* seen;
    yield* rest;
  })();
  return { head, pieces };
}
