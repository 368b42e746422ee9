import * as path from 'node:path';
import type { Answer, Query, Route } from '../../protocol/routes';
import type { Info, State } from '../../protocol/state';
import { EVERYTHING, Listeners } from '../listeners';
import type { Change, Feed, Session, Status } from '../session';
import { Snapshot } from '../snapshot/snapshot';
import { type Row, type Rows, tableId } from '../snapshot/tables';
import { wholeId } from '../snapshot/whole-answers';
import { type Commit, MAX_RECORDING_BYTES, type RecordedFinding } from './format';
import { type Frame, type Loaded, loadRecording } from './load';

/** Opens a recording at its last frame. Rejects with an `AttachError`. */
export async function openRecording(file: string, maxBytes = MAX_RECORDING_BYTES): Promise<RecordingSession> {
  return new RecordingSession(path.resolve(file), await loadRecording(file, maxBytes));
}

export class RecordingSession implements Session {
  readonly id: string;
  /** The time of each frame. */
  readonly times: readonly number[];
  /** What was known at the end of each frame. */
  readonly commits: readonly (Commit | undefined)[];
  /** A flight recorder made it. */
  readonly flight: boolean;
  readonly bodies: boolean;
  /** Whether errors have their free text. */
  readonly messages: boolean;
  readonly unpaused: Feed = this;
  /** Set when the file does not reach its end. */
  readonly cutOff?: string;
  position = -1;
  recordedFindings: RecordedFinding[] = [];
  private readonly frames: Frame[];
  private snapshot!: Snapshot;
  private readonly listeners = new Listeners();

  constructor(
    readonly file: string,
    { frames, header, cutOff }: Loaded,
  ) {
    this.id = `recording:${file}`;
    [this.frames, this.cutOff] = [frames, cutOff];
    [this.bodies, this.messages, this.flight] = [!!header.bodies, header.messages, !!header.flight];
    this.commits = frames.map((frame) => frame.findLast((line) => line.type === 'commit'));
    this.times = frames.map(([begin]) => begin.state.now);
    this.seek(frames.length - 1);
  }

  get info(): Info {
    return this.snapshot.info;
  }

  get state(): State {
    return this.snapshot.state;
  }

  get status(): Status {
    return { kind: 'recording', asOf: this.state.now };
  }

  read<R extends Route>(route: R, query: Query<R>): Promise<Answer<R>> {
    return this.snapshot.read(route, query);
  }

  /** Moves to a frame, counting from 0. */
  seek(position: number): void {
    const target = Math.max(0, Math.min(position, this.frames.length - 1));
    if (target < this.position) this.position = -1;
    while (this.position < target) this.apply(this.frames[++this.position]!);
    this.listeners.tell(EVERYTHING);
  }

  onChange(listener: (change: Change) => void): { dispose(): void } {
    return this.listeners.add(listener);
  }

  /** A recording moves only when it is told to. */
  setPaused(): void {}

  close(): void {
    this.listeners.clear();
  }

  private apply([{ info, state, whole }, ...lines]: Frame): void {
    const whyNoBody = this.bodies
      ? 'The probe gave no body for it.'
      : 'The recording was made without object bodies.';
    if (whole || this.position === 0) this.snapshot = new Snapshot(info, state, whyNoBody);
    const { snapshot } = this;
    [snapshot.info, snapshot.state] = [info, state];
    const unfinished = new Map<string, Rows>();
    for (const line of lines) {
      if (line.type === 'history') {
        const history = (snapshot.history ??= { entries: [], lost: 0 });
        for (const entry of line.items) history.entries.push(entry);
        history.lost = line.lost;
      } else if (line.type === 'rows') {
        const id = tableId(line.table);
        const rows = unfinished.get(id) ?? snapshot.tables.get(id) ?? new Map<string, Row>();
        for (const key of line.remove) rows.delete(key);
        for (const row of line.put as Row[]) rows.set(row.key, row);
        (line.more ? unfinished : snapshot.tables).set(id, rows);
      } else if (line.type === 'answer') {
        snapshot.wholeAnswers.set(wholeId(line), line.answer);
      } else if (line.type === 'commit') {
        this.recordedFindings = line.findings ?? [];
      }
    }
  }
}
