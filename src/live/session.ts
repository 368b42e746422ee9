import type { Answer, Query, Route } from '../protocol/routes';
import type { Info, State } from '../protocol/state';
import type { RecordedFinding } from './recording/format';

/** Answers the protocol's questions, whether an operator or a recording is behind it. */
export interface Reader {
  read<R extends Route>(route: R, query: Query<R>): Promise<Answer<R>>;
  /** In a recording, what was found while it was made, with evidence that a file cannot hold, such as the cluster. */
  readonly recordedFindings?: readonly RecordedFinding[];
}

/** What to read again. */
export interface Change {
  /** Everything, as after a reconnect or a change of status. */
  all: boolean;
  sources: readonly string[];
  controllers: readonly string[];
  history: boolean;
}

export type Status =
  | { kind: 'live' }
  | { kind: 'paused' | 'recording'; asOf: number }
  /** The session keeps trying to get the operator back. */
  | { kind: 'notResponding' | 'disconnected'; asOf: number; reason: string };

/** What a session reads and hears, without what a view holds on to. */
export type Feed = Pick<Session, 'id' | 'read' | 'status' | 'onChange'>;

/**
 * One operator over time, through restarts. When it is not live, `read` gives the last state, and rejects with
 * `NotKeptError` for what was never read.
 */
export interface Session extends Reader {
  /** The id of its target. */
  readonly id: string;
  readonly info: Info;
  /** Under steady change its counts are up to a second behind. Listeners hear again when they catch up. */
  readonly state: State;
  readonly status: Status;
  onChange(listener: (change: Change) => void): { dispose(): void };
  /** The same operator, which a pause does not hold still. */
  readonly unpaused: Feed;
  setPaused(paused: boolean): void;
  close(): void;
}

export interface Endpoint {
  url: string;
  token: string;
  /** Releases what was opened to reach it, such as a port-forward. */
  close?(): void;
}

/** A way to reach an operator. It is asked again after each disconnect. */
export interface Target {
  readonly id: string;
  /** Rejects with an `AttachError`. */
  resolve(): Promise<Endpoint>;
}
