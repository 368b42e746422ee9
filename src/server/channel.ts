// What the server's two threads say to each other.
import type { MessagePort, Worker } from 'node:worker_threads';
import {
  type CodeAction,
  createMessageConnection,
  type Diagnostic,
  type FileEvent,
  type MessageConnection,
  PortMessageReader,
  PortMessageWriter,
} from 'vscode-languageserver/node';
import type { SourceCoverage } from '../check/coverage';
import type { Location } from '../model/location';
import type { Wiring } from '../model/wiring';
import type { Requests } from './messages';

interface Questions extends Requests {
  /** Answered once what has changed so far has been checked, and the results have been told. */
  settled: { params: object; result: void };
  actions: { params: Location; result: CodeAction[] | null };
}

interface News {
  // To the checker.
  folders: { folders: string[] };
  /** A file that was closed has no text. */
  edited: { file: string; text?: string };
  changedOnDisk: { changes: FileEvent[] };
  // From it.
  diagnostics: { byFile: Map<string, Diagnostic[]> };
  /** `edits` is how many of them it has taken in. The rest is left out unless it has changed. */
  checked: { edits: number; changed?: { wiring: Wiring; coverage: SourceCoverage } };
  failed: { cause: string };
}

/** One end. Messages arrive in the order in which they were sent. */
export class Channel {
  private readonly connection: MessageConnection;

  constructor(port: MessagePort | Worker) {
    this.connection = createMessageConnection(new PortMessageReader(port), new PortMessageWriter(port));
  }

  listen(): void {
    this.connection.listen();
  }

  tell<M extends keyof News>(method: M, params: News[M]): void {
    void this.connection.sendNotification(method, params);
  }

  on<M extends keyof News>(method: M, handler: (params: News[M]) => void): void {
    this.connection.onNotification(method, handler);
  }

  ask<M extends keyof Questions>(method: M, params: Questions[M]['params']): Promise<Questions[M]['result']> {
    return this.connection.sendRequest(method, params);
  }

  answer<M extends keyof Questions>(
    method: M,
    handler: (params: Questions[M]['params']) => Promise<Questions[M]['result']>,
  ): void {
    this.connection.onRequest<unknown, void>(method, handler);
  }
}
