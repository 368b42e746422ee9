import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import {
  createProtocolConnection,
  type Diagnostic,
  type Position,
  StreamMessageReader,
  StreamMessageWriter,
} from 'vscode-languageserver/node';
import { URI } from 'vscode-uri';
import { packageFile } from '../../src/package-files';

export const uriOf = (file: string): string => URI.file(file).toString();

/** The built language server, spoken to as an editor would. */
export class LanguageClient {
  private readonly process = spawn(process.execPath, [packageFile('dist', 'server.js'), '--stdio']);
  private readonly published = new Map<string, Diagnostic[]>();
  private readonly texts = new Map<string, string>();
  private version = 0;
  private onPublish?: () => void;

  readonly connection = createProtocolConnection(
    new StreamMessageReader(this.process.stdout),
    new StreamMessageWriter(this.process.stdin),
  );

  static async start(...folders: string[]): Promise<LanguageClient> {
    const client = new LanguageClient();
    const { connection } = client;
    connection.onNotification('textDocument/publishDiagnostics', ({ uri, diagnostics }) => {
      client.published.set(uri, diagnostics);
      client.onPublish?.();
    });
    connection.onNotification('window/logMessage', ({ message }) => console.error(message));
    connection.onRequest('client/registerCapability', () => null);
    connection.listen();
    await connection.sendRequest('initialize', {
      processId: process.pid,
      capabilities: { workspace: { workspaceFolders: true } },
      workspaceFolders: folders.map((folder) => ({ uri: uriOf(folder), name: folder })),
    });
    await connection.sendNotification('initialized', {});
    return client;
  }

  get pid(): number {
    return this.process.pid!;
  }

  diagnostics(file: string): Diagnostic[] {
    return this.published.get(uriOf(file)) ?? [];
  }

  nextDiagnostics(): Promise<void> {
    return new Promise((resolve) => (this.onPublish = resolve));
  }

  /** Opens the file if need be, and replaces its text without saving. */
  type(file: string, text: string): Promise<void> {
    const textDocument = { uri: uriOf(file), version: ++this.version };
    const isOpen = this.texts.has(file);
    this.texts.set(file, text);
    return isOpen
      ? this.connection.sendNotification('textDocument/didChange', {
          textDocument,
          contentChanges: [{ text }],
        })
      : this.connection.sendNotification('textDocument/didOpen', {
          textDocument: { ...textDocument, languageId: '', text },
        });
  }

  close(file: string): Promise<void> {
    this.texts.delete(file);
    return this.connection.sendNotification('textDocument/didClose', { textDocument: { uri: uriOf(file) } });
  }

  changedOnDisk(target: string, how: 'created' | 'changed' | 'deleted'): Promise<void> {
    const type = ['created', 'changed', 'deleted'].indexOf(how) + 1;
    return this.connection.sendNotification('workspace/didChangeWatchedFiles', {
      changes: [{ uri: uriOf(target), type }],
    });
  }

  /** Asks a `textDocument/…` question with the cursor just after the first occurrence of some text. */
  ask(method: string, file: string, after: string) {
    const text = this.texts.get(file) ?? readFileSync(file, 'utf8');
    const lines = text.slice(0, text.indexOf(after) + after.length).split('\n');
    const position: Position = { line: lines.length - 1, character: lines.at(-1)!.length };
    return this.connection.sendRequest(`textDocument/${method}`, {
      textDocument: { uri: uriOf(file) },
      position,
      range: { start: position, end: position },
      context: { diagnostics: [] },
    });
  }

  stop(): void {
    this.connection.dispose();
    this.process.kill();
  }
}
