import { setTimeout as delay } from 'node:timers/promises';
import {
  type CodeAction,
  CodeActionKind,
  type CodeActionParams,
  type CompletionItem,
  type Connection,
  type Hover,
  type InitializeParams,
  type InitializeResult,
  type LocationLink,
  type TextDocumentPositionParams,
  TextDocuments,
  TextDocumentSyncKind,
  type WorkspaceFolder,
} from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import type { Channel } from './channel';
import { fileOf } from './convert';
import { hoverSelector } from './hover';
import { hoverPermission } from './hover-permissions';
import { LastCheck } from './last-check';
import type { Notifications } from './messages';
import { completeName, defineName } from './names';
import { Publisher } from './publisher';

/** The editor waits for every server before it shows a list or jumps, so a long check must not hold the others up. */
const PATIENCE_MS = 100;

const forwarded = ['cacheglass/wiring', 'cacheglass/locate', 'cacheglass/fixes', 'cacheglass/place'] as const;

/** Speaks to the editor. It evaluates nothing, and so is always free to answer. */
export class Server {
  private readonly documents = new TextDocuments(TextDocument);
  private readonly publisher: Publisher;
  private readonly last = new LastCheck();
  private hasFailed = false;

  /** `editsSent` is shared with the checker, which gives up its work as soon as the count grows. */
  constructor(
    private readonly connection: Connection,
    private readonly checker: Channel,
    private readonly editsSent: Int32Array,
  ) {
    this.publisher = new Publisher(connection);
  }

  listen(): void {
    const { connection, documents, checker } = this;
    connection.onInitialize((params) => this.initialize(params));
    connection.onDidChangeWatchedFiles(({ changes }) => checker.tell('changedOnDisk', { changes }));
    documents.onDidChangeContent(({ document }) => this.edited(document.uri, document.getText()));
    documents.onDidClose(({ document }) => this.edited(document.uri, undefined));
    connection.onHover((params) => this.hover(params));
    connection.onCompletion((params) => this.complete(params));
    connection.onDefinition((params) => this.define(params));
    connection.onCodeAction((params) => this.actions(params));
    for (const method of forwarded)
      connection.onRequest(method, (params: object): Promise<unknown> => checker.ask(method, params));

    checker.on('diagnostics', ({ byFile }) => this.publisher.publish(byFile));
    checker.on('checked', ({ edits, changed }) => {
      this.last.checked(edits);
      if (!changed) return;
      this.last.wiring = changed.wiring;
      this.notify('cacheglass/coverage', { coverage: changed.coverage });
      this.notify('cacheglass/wiringChanged', {});
    });
    checker.on('failed', ({ cause }) => this.failed(cause));
    checker.listen();
    documents.listen(connection);
    connection.listen();
  }

  private initialize({ workspaceFolders, rootUri, capabilities }: InitializeParams): InitializeResult {
    const pathsOf = (folders: Pick<WorkspaceFolder, 'uri'>[]): string[] =>
      folders.flatMap(({ uri }) => fileOf(uri) ?? []);
    let folders = pathsOf(workspaceFolders ?? (rootUri ? [{ uri: rootUri }] : []));
    this.connection.onInitialized(() => {
      this.checker.tell('folders', { folders });
      if (!capabilities.workspace?.workspaceFolders) return;
      this.connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
        folders = [...folders.filter((each) => !pathsOf(removed).includes(each)), ...pathsOf(added)];
        this.checker.tell('folders', { folders });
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

  private edited(uri: string, text: string | undefined): void {
    const file = fileOf(uri);
    if (!file) return;
    this.last.edited(Atomics.add(this.editsSent, 0, 1) + 1, file, text);
    this.checker.tell('edited', { file, text });
  }

  /** Waits a moment for the check that is under way, and gives whether that ended. The first is waited for in full. */
  private settles(patient = false): Promise<boolean> {
    const settled = this.checker.ask('settled', {}).then(() => true);
    return patient || !this.last.wiring ? settled : Promise.race([settled, delay(PATIENCE_MS, false)]);
  }

  private async hover({ textDocument, position }: TextDocumentPositionParams): Promise<Hover | null> {
    await this.settles();
    const file = fileOf(textDocument.uri) ?? '';
    const { wiring } = this.last;
    const at = this.last.positionThen(file, position);
    const hover = wiring && at && (hoverSelector(wiring, file, at) ?? hoverPermission(wiring, file, at));
    if (!hover) return null;
    return at === position ? hover : { contents: hover.contents };
  }

  private async define({ textDocument, position }: TextDocumentPositionParams): Promise<LocationLink[]> {
    await this.settles();
    const { last } = this;
    const file = fileOf(textDocument.uri) ?? '';
    const links = last.wiring && !last.hasChanged(file) ? defineName(last.wiring, file, position) : [];
    return links.filter(({ targetUri }) => !last.hasChanged(fileOf(targetUri)!));
  }

  /** Names are completed only inside quotes, where a language's own server has little to offer. */
  private async complete({ textDocument, position }: TextDocumentPositionParams): Promise<CompletionItem[]> {
    const line = { start: { line: position.line, character: 0 }, end: position };
    const before = this.documents.get(textDocument.uri)?.getText(line) ?? '';
    await this.settles(/["`]/.test(before.replace(/"(\\.|[^"\\])*"|`[^`]*`/g, '')));
    const { last } = this;
    const file = fileOf(textDocument.uri) ?? '';
    return last.wiring && !last.hasChanged(file) ? completeName(last.wiring, file, position) : [];
  }

  /** The editor asks at every move of the cursor, and again when the diagnostics change. */
  private async actions({ textDocument, range }: CodeActionParams): Promise<CodeAction[] | null> {
    const selection = { file: fileOf(textDocument.uri) ?? '', range };
    if (!this.publisher.marks(selection)) await this.settles();
    return this.publisher.marks(selection) ? this.checker.ask('actions', selection) : [];
  }

  private failed(cause: string): void {
    this.connection.console.error(`The analysis failed: ${cause}`);
    if (!this.hasFailed)
      void this.connection.window.showErrorMessage(
        'Cacheglass could not check the source, and will try again at the next change. "Cacheglass: Show Output" has the cause.',
      );
    this.hasFailed = true;
    this.last.wiring = undefined;
    this.notify('cacheglass/coverage', {});
  }

  private notify<M extends keyof Notifications>(method: M, params: Notifications[M]): void {
    void this.connection.sendNotification(method, params);
  }
}
