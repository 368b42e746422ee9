import { createWriteStream } from 'node:fs';
import { rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { constants, createGzip } from 'node:zlib';
import type { Finding } from '../../model/finding';
import { wholeId } from '../snapshot/whole-answers';
import { type Commit, FORMAT, FORMAT_VERSION, type Header, type Line } from './format';

const ROOM_FOR_END = 40;

/** Writes a new file. Each line is flushed, so that the file of a killed writer opens up to its last frame. */
export class RecordingWriter {
  frames = 0;
  /** It has reached its limit, and takes no more. */
  full = false;
  private readonly gzip = createGzip({ flush: constants.Z_SYNC_FLUSH });
  private readonly piped: Promise<void>;
  private failure?: Error;
  private created = false;
  private room: number;
  /** The text of each part of the latest state, and of the latest answers. */
  private parts = new Map<string, string>();
  private readonly answers = new Map<string, string>();

  constructor(
    readonly file: string,
    private readonly header: Omit<Header, 'format' | 'version'>,
    private readonly maxBytes: number,
  ) {
    const output = createWriteStream(file, { flags: 'wx', mode: 0o600, flush: true });
    output.once('open', () => (this.created = true));
    this.piped = pipeline(this.gzip, output).catch((error: Error) => void (this.failure = error));
    const first = `${JSON.stringify({ format: FORMAT, version: FORMAT_VERSION, ...header })}\n`;
    this.room = maxBytes - first.length - ROOM_FOR_END;
    this.gzip.write(first);
  }

  async write(lines: AsyncIterable<Line> | Iterable<Line>): Promise<void> {
    for await (const line of lines) {
      const news = this.newsOf(line);
      if (!news) continue;
      const text = `${JSON.stringify(news)}\n`;
      this.room -= Buffer.byteLength(text);
      this.full ||= this.room < 0;
      if (this.full) break;
      await new Promise<void>((resolve) => {
        const done = (): void => resolve(void this.gzip.off('close', done));
        this.gzip.once('close', done).write(text, done);
      });
      if (this.gzip.destroyed) await this.finished();
    }
    if (this.full && this.frames === 0) {
      const advice = this.header.bodies ? ' Record without bodies.' : '';
      throw new Error(`The state is larger than the limit of ${this.maxBytes >> 20} MB.${advice}`);
    }
  }

  async commit({
    findings,
    ...rest
  }: Omit<Commit, 'type' | 'findings'> & { findings?: Finding[] }): Promise<void> {
    const kept = findings?.map(({ rule, severity, message, causedBy, subject }) => ({
      rule,
      severity,
      message,
      causedBy,
      subject,
    }));
    await this.write([{ type: 'commit', findings: kept, ...rest }]);
    if (!this.full) this.frames++;
  }

  async end(abrupt = false): Promise<void> {
    this.gzip.end(`${JSON.stringify({ type: 'end', abrupt: abrupt || undefined } satisfies Line)}\n`);
    await this.finished();
  }

  /** Leaves the file cut off, or removes it if it has no frame. */
  async abandon(): Promise<void> {
    this.gzip.end();
    await this.piped;
    if (this.frames === 0 && this.created) await rm(this.file, { force: true });
  }

  private async finished(): Promise<void> {
    await this.piped;
    if (this.failure) throw this.failure;
  }

  /** The line, less what the file has already. */
  private newsOf(line: Line): Line | undefined {
    if (line.type === 'answer') {
      const [id, text] = [wholeId(line), JSON.stringify(line.answer)];
      if (this.answers.get(id) === text) return undefined;
      this.answers.set(id, text);
    }
    if (line.type !== 'begin') return line;
    if (line.whole) [this.parts, this.answers].forEach((known) => known.clear());
    const before = this.parts;
    this.parts = new Map();
    const shorten = <T extends object>(list: string, items: (T | string)[], idOf: (item: T) => string) =>
      items.map((item) => {
        if (typeof item === 'string') return item;
        const [key, text] = [`${list} ${idOf(item)}`, JSON.stringify(item)];
        this.parts.set(key, text);
        return before.get(key) === text ? idOf(item) : item;
      });
    const controllers = shorten('controller', line.state.controllers, ({ name }) => name);
    const sources = shorten('source', line.state.sources, ({ id }) => id);
    return { ...line, state: { ...line.state, controllers, sources } };
  }
}
