import {
  CodeActionKind,
  type Connection,
  FileChangeType,
  type FileEvent,
  type InitializeParams,
  type InitializeResult,
  type TextDocumentPositionParams,
  TextDocuments,
  TextDocumentSyncKind,
  type WorkspaceFolder,
} from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { Analysis } from '../check/analysis';
import { messageOf } from '../model/errors';
import type { Finding } from '../model/finding';
import type { Position } from '../model/location';
import type { Wiring } from '../model/wiring';
import { kindOf } from '../source/workspace/paths';
import { codeActions } from './actions';
import { diagnosticsByFile, fileOf } from './convert';
import { hoverSelector } from './hover';
import { hoverPermission } from './hover-permissions';
import type { Notifications, Requests } from './messages';
import { completeName, defineName } from './names';
import { Publisher } from './publisher';
import { selectorMarks } from './selector-marks';

/** Long enough to take a burst of messages as one, and too short to be felt. */
const SETTLE_MS = 5;

/** Keeps one analysis in step with the editor, and answers from it. */
export class Server {
  private readonly documents = new TextDocuments(TextDocument);
  private readonly publisher: Publisher;
  private folders: string[] = [];
  private current?: Analysis;
  private readonly outside = new Map<string, readonly Finding[]>();
  private lastWiring?: Wiring;
  private hasFailed = false;
  private timer?: NodeJS.Timeout;

  constructor(private readonly connection: Connection) {
    this.publisher = new Publisher(connection);
  }

  listen(): void {
    const { connection, documents } = this;
    connection.onInitialize((params) => this.initialize(params));
    connection.onDidChangeWatchedFiles(({ changes }) => this.changedOnDisk(changes));
    documents.onDidOpen(() => this.folders.length === 0 && this.startAfresh());
    documents.onDidChangeContent(({ document }) => this.edited(document.uri, document.getText()));
    documents.onDidClose(({ document }) =>
      this.folders.length === 0 ? this.startAfresh() : this.edited(document.uri, undefined),
    );

    connection.onHover((params) =>
      this.atCursor(params, (...at) => hoverSelector(...at) ?? hoverPermission(...at)),
    );
    connection.onCompletion((params) => this.atCursor(params, completeName));
    connection.onDefinition((params) => this.atCursor(params, defineName));
    connection.onCodeAction(({ textDocument, range }) =>
      this.answer(async (analysis) => {
        const { findings } = await analysis.report(this.outsideFindings);
        return codeActions(analysis, findings, { file: fileOf(textDocument.uri) ?? '', range });
      }),
    );

    this.onRequest('cacheglass/wiring', () => this.analysis.wiring());
    this.onRequest('cacheglass/locate', async (subject) => (await this.analysis.locate(subject)) ?? null);
    this.onRequest('cacheglass/fixes', async (finding) => {
      const placed = await this.analysis.place([{ ...finding, location: undefined, fixes: undefined }]);
      return (await this.analysis.checkFixes(placed))[0]?.fixes ?? [];
    });
    this.onRequest('cacheglass/place', ({ findings, owner }) => {
      if (owner !== undefined) {
        if (findings.length > 0) this.outside.set(owner, findings);
        else this.outside.delete(owner);
        this.schedule();
      }
      return this.analysis.place(findings);
    });
    documents.listen(connection);
    connection.listen();
  }

  private initialize({ workspaceFolders, rootUri, capabilities }: InitializeParams): InitializeResult {
    const pathsOf = (folders: Pick<WorkspaceFolder, 'uri'>[]): string[] =>
      folders.flatMap(({ uri }) => fileOf(uri) ?? []);
    this.folders = pathsOf(workspaceFolders ?? (rootUri ? [{ uri: rootUri }] : []));
    this.connection.onInitialized(() => {
      this.schedule();
      if (!capabilities.workspace?.workspaceFolders) return;
      this.connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
        this.folders = [
          ...this.folders.filter((each) => !pathsOf(removed).includes(each)),
          ...pathsOf(added),
        ];
        this.startAfresh();
      });
    });
    return {
      serverInfo: { name: 'Cacheglass' },
      capabilities: {
        textDocumentSync: TextDocumentSyncKind.Incremental,
        hoverProvider: true,
        definitionProvider: true,
        completionProvider: { triggerCharacters: ['"'] },
        codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix] },
        workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
      },
    };
  }

  /** In a window without folders, the open files are what is checked. */
  private get analysis(): Analysis {
    if (!this.current) {
      const open = this.documents.all().flatMap((document) => {
        const file = fileOf(document.uri);
        return file ? [{ file, text: document.getText() }] : [];
      });
      this.current = new Analysis(this.folders.length > 0 ? this.folders : open.map(({ file }) => file));
      for (const { file, text } of open) this.current.edit(file, text);
    }
    return this.current;
  }

  private get outsideFindings(): Finding[] {
    return [...this.outside.values()].flat();
  }

  private startAfresh(): void {
    this.current?.dispose();
    this.current = undefined;
    this.schedule();
  }

  private edited(uri: string, text: string | undefined): void {
    const file = fileOf(uri);
    if (file && (this.current?.edit(file, text) ?? true)) this.schedule();
  }

  private changedOnDisk(changes: FileEvent[]): void {
    for (const { uri, type } of changes) {
      const target = fileOf(uri);
      // Some systems report a folder as changed whenever something in it is; that has an event of its own.
      if (!target || (type === FileChangeType.Changed && kindOf(target) === 'folder')) continue;
      if (this.current?.refresh(target) ?? true) this.schedule();
    }
  }

  private schedule(): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      void this.answer((analysis) => this.publish(analysis));
    }, SETTLE_MS);
  }

  private async publish(analysis: Analysis): Promise<void> {
    const report = await analysis.report(this.outsideFindings);
    const wiring = await analysis.wiring();
    const coverage = await analysis.coverage();
    if (analysis !== this.current) return;
    const findings = [...report.findings, ...selectorMarks(report.findings, wiring)];
    this.publisher.publish(diagnosticsByFile({ ...report, findings }));
    if (wiring === this.lastWiring) return;
    this.notify('cacheglass/coverage', { coverage });
    this.notify('cacheglass/wiringChanged', {});
    this.lastWiring = wiring;
  }

  private atCursor<T>(
    { textDocument, position }: TextDocumentPositionParams,
    feature: (wiring: Wiring, file: string, position: Position) => T,
  ): Promise<T | null> {
    return this.answer(async (analysis) =>
      feature(await analysis.wiring(), fileOf(textDocument.uri) ?? '', position),
    );
  }

  /** A failure costs one answer. What the analysis holds may be broken by then, so the next starts from nothing. */
  private async answer<T>(work: (analysis: Analysis) => Promise<T>): Promise<T | null> {
    try {
      return await work(this.analysis);
    } catch (error) {
      this.connection.console.error(`The analysis failed: ${(error as Error).stack ?? messageOf(error)}`);
      if (!this.hasFailed)
        void this.connection.window.showErrorMessage(
          'Cacheglass could not check the source, and will try again at the next change. "Cacheglass: Show Output" has the cause.',
        );
      this.hasFailed = true;
      this.notify('cacheglass/coverage', {});
      const broken = this.current;
      this.current = undefined;
      broken?.dispose();
      return null;
    }
  }

  private onRequest<M extends keyof Requests>(
    method: M,
    handler: (params: Requests[M]['params']) => Promise<Requests[M]['result']>,
  ): void {
    this.connection.onRequest<unknown, void>(method, handler);
  }

  private notify<M extends keyof Notifications>(method: M, params: Notifications[M]): void {
    void this.connection.sendNotification(method, params);
  }
}
