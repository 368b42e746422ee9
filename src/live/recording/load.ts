import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import { PassThrough, pipeline, Transform } from 'node:stream';
import { constants, createGunzip } from 'node:zlib';
import * as z from 'zod';
import { messageOf } from '../../model/errors';
import type { State } from '../../protocol/state';
import { AttachError } from '../errors';
import { rowSchemas } from '../snapshot/tables';
import { FORMAT_VERSION, Header, Line } from './format';

type Begin = Extract<Line, { type: 'begin' }>;

/** The lines of one frame, beginning with its `begin`. */
export type Frame = [Omit<Begin, 'state'> & { state: State }, ...Line[]];

export interface Loaded {
  frames: Frame[];
  header: Header;
  /** Why the end is missing. */
  cutOff?: string;
}

const ABRUPT_END =
  'The operator crashed, was killed or exited without stopping its controllers, so its last second may be missing.';

const refuse = (problem: string, advice: string): AttachError =>
  new AttachError('open the recording', problem, advice);

export async function loadRecording(file: string, maxBytes: number): Promise<Loaded> {
  const notARecording = refuse(
    `${file} is not a Cacheglass recording.`,
    'Make one with "Save Recording" or "cacheglass record", and leave it compressed.',
  );
  let header: Header | undefined;
  const frames: Frame[] = [];
  let open: Frame | undefined;
  let cutOff: string | undefined = 'The recording is cut off.';
  try {
    for await (const text of linesOf(file, maxBytes)) {
      if (!header) {
        header = Header.parse(JSON.parse(text));
        if (header.version <= FORMAT_VERSION) continue;
        throw refuse(
          `${file} has format version ${header.version}, and this Cacheglass reads up to ${FORMAT_VERSION}.`,
          'Update Cacheglass.',
        );
      }
      const line = Line.parse(JSON.parse(text));
      if (line.type === 'rows') line.put = z.array(rowSchemas[line.table.route]).parse(line.put);
      if (line.type === 'begin')
        open = [{ ...line, state: filledIn(line.state, (open ?? frames.at(-1))?.[0].state) }];
      else if (line.type === 'end') cutOff = line.abrupt ? ABRUPT_END : undefined;
      else (open ?? (line.type === 'history' ? frames.at(-1) : undefined))?.push(line);
      if (line.type === 'commit' && open) {
        frames.push(open);
        open = undefined;
      }
    }
  } catch (error) {
    if (error instanceof AttachError) throw error;
    if ((error as NodeJS.ErrnoException).syscall) throw refuse(`${messageOf(error)}.`, 'Check the path.');
    cutOff = 'The recording is cut off or damaged.';
  }
  if (!header) throw notARecording;
  // Part of a first frame is better than nothing. Part of a later one would mix two moments.
  if (frames.length === 0 && open) frames.push(open);
  if (frames.length === 0)
    throw refuse(`${file} is cut off before its first state.`, 'Ask for the file again.');
  return { frames, header, cutOff };
}

function filledIn(state: Begin['state'], before: State | undefined): State {
  const fill = <T>(items: (T | string)[], find: (id: string) => T | undefined): T[] =>
    items.map((item) => {
      const whole = typeof item === 'string' ? find(item) : item;
      if (!whole) throw new Error('A frame refers to what no earlier one holds.');
      return whole;
    });
  return {
    ...state,
    controllers: fill(state.controllers, (id) => before?.controllers.find(({ name }) => name === id)),
    sources: fill(state.sources, (id) => before?.sources.find((source) => source.id === id)),
  };
}

async function* linesOf(file: string, maxBytes: number): AsyncGenerator<string> {
  let bytes = 0;
  const limit = new Transform({
    transform(chunk: Buffer, _encoding, done) {
      bytes += chunk.length;
      if (bytes <= maxBytes) done(null, chunk);
      else
        done(
          refuse(
            `${file} holds more than the limit of ${maxBytes >> 20} MB.`,
            'Record for less time, or without bodies.',
          ),
        );
    },
  });
  const input = new PassThrough();
  // With this flush, a stream that stops short ends after its last byte instead of failing.
  pipeline(
    createReadStream(file),
    createGunzip({ finishFlush: constants.Z_SYNC_FLUSH }),
    limit,
    input,
    () => undefined,
  );
  try {
    yield* createInterface({ input });
  } finally {
    input.destroy();
  }
}
