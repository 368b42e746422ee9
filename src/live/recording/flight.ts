import { existsSync } from 'node:fs';
import * as path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../model/errors';
import type { Finding } from '../../model/finding';
import type { Signature } from '../../model/signature';
import type { Announcement } from '../../protocol/routes';
import type { State } from '../../protocol/state';
import { ProbeClient } from '../client';
import { isAlive } from '../discovery';
import { ConnectionError, RefusedError } from '../errors';
import { EVERYTHING, namesAny } from '../listeners';
import type { Reader } from '../session';
import { ChangedTables } from '../snapshot/read-table';
import { type Disclosure, WithholdingReader } from '../withholding';
import { MAX_RECORDING_BYTES } from './format';
import { FrameMaker } from './frames';
import { SharedHistory } from './shared-history';
import { RecordingWriter } from './writer';

/** The live rules, on one reader. */
export interface Examiner {
  look(): Promise<{ findings: Finding[] }>;
  readonly unsettled: boolean;
}

export interface FlightOptions extends Disclosure {
  folder: string;
  /** What is kept of an error's message without `messages`. */
  signatures: readonly Signature[];
  /** The reader gives only what the file may hold. */
  examine(reader: Reader): Examiner;
  /** Past it, the recording goes on in another file. */
  maxBytes?: number;
  /** A file is being begun. */
  onPart?(): void;
}

/** A probe that holds its operator back until the next frame is written. */
export interface Handover {
  occasion: 'start' | 'stop';
  release(): Promise<void>;
}

export interface FlightResult {
  name: string;
  pid: number;
  /** Oldest first. */
  files: string[];
  /** An error or a warning held at some time. */
  faulty?: boolean;
  /** Why the recording lacks its end, or all of it. */
  problem?: string;
}

/** A young operator is read more often, since most crashes come early. */
const PAUSE_MS = { least: 100, most: 500 };
const LOOK_MS = 1000;
const AT_REST_MS = 5000;
/** For so long after it has said that it stops, an operator that has less than before is taken to be stopping. */
const STOPPING_MS = 3000;
const TIMEOUT_MS = 10_000;

/** The recording of one process, through all the probes and controllers that come and go in it. */
export class Flight {
  readonly ended: Promise<FlightResult>;
  private readonly result: FlightResult;
  private readonly disclosure: Required<Disclosure>;
  private readonly reader: Reader;
  private readonly examiner: Examiner;
  private readonly maker: FrameMaker;
  private readonly changed = new ChangedTables();
  private readonly handovers: Handover[] = [];
  private readonly beganAt = Date.now();
  private probe!: { instance: string; client: ProbeClient; stream?: AbortController };
  private writer?: RecordingWriter;
  private written?: { instance: string; state: State; at: number };
  private known: { findings?: Finding[]; unsettled?: boolean } = {};
  private lookedAt = 0;
  private stoppedAt = 0;
  private abrupt = true;
  private hasNews = true;
  private leaving = false;
  private pause = new AbortController();

  constructor(
    first: Announcement,
    private readonly options: FlightOptions,
  ) {
    const { bodies = false, messages = false, signatures } = options;
    this.result = { name: first.name, pid: first.pid, files: [] };
    this.disclosure = { bodies, messages: messages || bodies };
    const probe: Reader = { read: (route, query) => this.probe.client.read(route, query) };
    this.reader = new WithholdingReader(new SharedHistory(probe), signatures, this.disclosure);
    this.examiner = options.examine(this.reader);
    this.maker = new FrameMaker(this.reader, bodies);
    this.follow(first);
    this.ended = this.run();
  }

  /** The one that is being written. */
  get file(): string | undefined {
    return this.writer?.file;
  }

  get instance(): string {
    return this.probe.instance;
  }

  /** A Go process has a new probe for each manager that starts after the last has stopped. */
  follow(announcement: Announcement): void {
    if (announcement.instance === this.probe?.instance) return;
    this.hangUp();
    // Trying again while no controller runs would keep the next one waiting.
    this.probe = { instance: announcement.instance, client: new ProbeClient(announcement, TIMEOUT_MS, 0) };
  }

  takeOver(handover: Handover): void {
    if (this.leaving) return void handover.release();
    this.handovers.push(handover);
    this.pause.abort();
  }

  /** Ends the recording, also if the operator goes on. */
  leave(): Promise<FlightResult> {
    this.leaving = true;
    this.pause.abort();
    return this.ended;
  }

  private async run(): Promise<FlightResult> {
    const { result } = this;
    // Handovers that came with the announcement belong to the first frame.
    await Promise.resolve();
    try {
      while (!this.leaving && isAlive(result.pid)) {
        this.pause = new AbortController();
        const [startedAt, handovers] = [Date.now(), this.handovers.splice(0)];
        await this.round(handovers).finally(() => releaseAll(handovers));
        const usual = Math.min(Math.max((startedAt - this.beganAt) / 4, PAUSE_MS.least), PAUSE_MS.most);
        await sleep(usual, undefined, { signal: this.pause.signal }).catch(() => undefined);
      }
      if (this.writer?.frames) await this.writer.end(this.abrupt && !isAlive(result.pid));
      else await this.writer?.abandon();
      if (result.files.length === 0) result.problem = 'It ended before it could be read.';
    } catch (error) {
      await this.writer?.abandon().catch(() => undefined);
      result.problem = messageOf(error).replace(/\.?$/, '.');
    }
    this.leaving = true;
    await releaseAll(this.handovers.splice(0));
    this.hangUp();
    return result;
  }

  private async round(handovers: Handover[]): Promise<void> {
    const [starts, stops] = ['start', 'stop'].map((word) =>
      handovers.some(({ occasion }) => occasion === word),
    );
    // The stream is a moment behind, and there may be no next frame to make up for it.
    if (stops || starts || !this.probe.stream) this.note();
    if (!this.probe.stream) void this.listen();
    if (starts) [this.stoppedAt, this.abrupt] = [0, true];
    else if (stops) this.stoppedAt = Date.now();
    if (!this.hasNews && this.isAtRest()) return;
    this.hasNews = false;
    try {
      await this.read(handovers.length > 0, !!stops && !starts);
      if (!this.writer?.full) return;
      await this.writer.end();
      this.writer = this.written = undefined;
      this.maker.restart();
      await this.read(handovers.length > 0, !!stops && !starts);
    } catch (error) {
      // It is between two controllers, held at a breakpoint, or gone.
      if (!(error instanceof ConnectionError || error instanceof RefusedError)) throw error;
      this.hasNews = true;
    }
  }

  private async read(handedOver: boolean, stops: boolean): Promise<void> {
    const { instance } = this.probe;
    const lines = this.maker.frame(this.changed.take());
    try {
      if (instance === this.written?.instance && Date.now() - this.stoppedAt < STOPPING_MS) {
        // The last frame is to show the operator as it ran, not what is left of it halfway through its shutdown.
        if (hasLess(await this.reader.read('state', {}), this.written.state)) {
          this.changed.add(EVERYTHING);
          this.abrupt = false;
          return await this.writer!.write(this.maker.history());
        }
      }
      const begin = await lines.next();
      if (begin.done || begin.value.type !== 'begin') throw new Error('A frame has no beginning.');
      const writer = (this.writer ??= this.newWriter());
      this.written = undefined;
      await writer.write([begin.value]);
      await writer.write(lines);
      // A finding that is carried over unexamined may be about a primary that this frame no longer has.
      if (handedOver || this.known.findings?.length || Date.now() - this.lookedAt >= LOOK_MS)
        await this.look();
      await writer.commit({ ...this.known, stopping: stops || undefined });
      this.written = { instance, state: begin.value.state as State, at: Date.now() };
      this.abrupt = !stops && Date.now() - this.stoppedAt >= STOPPING_MS;
      if (!this.result.files.includes(writer.file)) this.result.files.push(writer.file);
    } catch (error) {
      if (this.written) this.changed.add(EVERYTHING);
      else this.maker.restart();
      throw error;
    }
  }

  /** A frame is of use without its findings, which a diagnosis of the file looks for again. */
  private async look(): Promise<void> {
    const looked = await this.examiner.look().catch(() => undefined);
    if (looked) this.known = { findings: looked.findings, unsettled: this.examiner.unsettled || undefined };
    if (looked?.findings.some(({ severity }) => severity !== 'hint')) this.result.faulty = true;
    this.lookedAt = Date.now();
  }

  /** Nothing is waiting for time to pass, and the latest frame is recent. */
  private isAtRest(): boolean {
    if (!this.written) return false;
    const { state, at } = this.written;
    const { findings = [], unsettled } = this.known;
    const isUnexamined = this.lookedAt + PAUSE_MS.least < at;
    const busy =
      unsettled ||
      findings.length > 0 ||
      isUnexamined ||
      state.controllers.some(({ phases }) => phases.running);
    return Date.now() - at < (busy ? LOOK_MS : AT_REST_MS);
  }

  private async listen(): Promise<void> {
    const { probe } = this;
    probe.stream = new AbortController();
    let latest = 0;
    try {
      for await (const { sources, controllers, history, state } of probe.client.changes(
        probe.stream.signal,
      )) {
        const change = { all: false, sources, controllers, history: history !== latest };
        if (state || change.history || namesAny(change)) this.note(change);
        latest = history;
      }
    } catch {
      // The next round finds out why.
    }
    probe.stream = undefined;
  }

  private note(change = EVERYTHING): void {
    this.changed.add(change);
    this.hasNews = true;
  }

  private hangUp(): void {
    this.probe?.stream?.abort();
    this.probe?.client.close();
  }

  private newWriter(): RecordingWriter {
    const { folder, maxBytes = MAX_RECORDING_BYTES } = this.options;
    this.options.onPart?.();
    const stem = `${this.result.name.replace(/[^\p{L}\d_.-]+|^[.-]/gu, '_').slice(0, 60)}-${this.result.pid}`;
    for (let part = 1; ; part++) {
      const file = path.join(folder, `${stem}${part > 1 ? `-${part}` : ''}.cacheglass`);
      if (!existsSync(file)) return new RecordingWriter(file, { ...this.disclosure, flight: true }, maxBytes);
    }
  }
}

async function releaseAll(handovers: Handover[]): Promise<void> {
  await Promise.all(handovers.map((each) => each.release()));
}

function hasLess(state: State, before: State): boolean {
  const running = ({ controllers }: State): number => controllers.filter((each) => each.running).length;
  return (
    running(state) < running(before) ||
    state.controllers.length < before.controllers.length ||
    (state.sources.length === 0 && before.sources.length > 0)
  );
}
