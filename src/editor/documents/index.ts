import * as vscode from 'vscode';
import type { Session } from '../../live/session';
import { messageOf } from '../../model/errors';
import type { Host } from '../core/host';
import { pickObject } from '../core/pick-object';
import { Throttle } from '../core/throttle';
import { type Address, addressOf, objectUri, SCHEME } from './uri';
import { objectYaml } from './yaml';

/** Cached objects as read-only YAML that follows their changes. */
export function register(host: Host): void {
  const documents = host.own(new ObjectDocuments(host));
  host.own(vscode.workspace.registerTextDocumentContentProvider(SCHEME, documents));
  const open = async (argument?: unknown): Promise<void> => {
    await vscode.window.showTextDocument(objectUri(await pickObject(host, argument)));
  };
  host.command('cacheglass.openObject', open);
  host.command('cacheglass.findObject', () => open());
}

class ObjectDocuments implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  /** By URI: the last body of each open document, which stays when the object or the operator goes. */
  private readonly lastBodies = new Map<string, unknown>();
  private readonly outdated = new Set<string>();
  private readonly throttle = new Throttle(() => this.refreshVisible(), 250);

  constructor(private readonly host: Host) {
    const { sessions } = host;
    sessions.onDidChange(({ session, change }) =>
      this.outdate(
        ({ sessionId, source, layer }) =>
          sessionId === session.id && layer !== 'cluster' && (change.all || change.sources.includes(source)),
      ),
    );
    for (const event of [sessions.onDidAdd, sessions.onDidRemove])
      event(({ id }) => this.outdate(({ sessionId }) => sessionId === id));
    host.own(vscode.window.onDidChangeVisibleTextEditors(() => this.throttle.request()));
    host.own(
      vscode.workspace.onDidChangeConfiguration((event) => {
        if (event.affectsConfiguration('cacheglass.showManagedFields')) this.outdate(() => true);
      }),
    );
    host.own(
      vscode.workspace.onDidCloseTextDocument(({ uri }) => {
        this.lastBodies.delete(uri.toString());
        this.outdated.delete(uri.toString());
      }),
    );
  }

  async provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    const address = addressOf(uri);
    if (!address) return '# This is not the address of a cached object.\n';
    const id = uri.toString();
    const session = this.host.sessions.get(address.sessionId);
    const { body, remark } = session
      ? await read(session, address).catch((error: unknown) => ({
          body: undefined,
          remark: messageOf(error),
        }))
      : { body: undefined, remark: 'The operator is not attached.' };
    if (body !== undefined) this.lastBodies.set(id, body);
    const last = this.lastBodies.get(id);
    const heading = [
      title(address, session),
      remark,
      body === undefined && last !== undefined ? 'This is the last version that was seen.' : undefined,
    ].filter((line) => line !== undefined);
    const managedFields = vscode.workspace.getConfiguration('cacheglass').get('showManagedFields', false);
    return objectYaml(last, heading, managedFields);
  }

  dispose(): void {
    this.throttle.dispose();
    this.changed.dispose();
  }

  private outdate(isAffected: (address: Address) => boolean): void {
    for (const { uri } of vscode.workspace.textDocuments) {
      const address = addressOf(uri);
      if (address && isAffected(address)) this.outdated.add(uri.toString());
    }
    if (this.outdated.size > 0) this.throttle.request();
  }

  private refreshVisible(): void {
    for (const { document } of vscode.window.visibleTextEditors)
      if (this.outdated.delete(document.uri.toString())) this.changed.fire(document.uri);
  }
}

function title({ source, key, layer }: Address, session: Session | undefined): string {
  const kind = session?.state.sources.find(({ id }) => id === source)?.type.kind ?? 'Object';
  const cache = layer === 'temporary' ? 'temporary cache' : 'cache';
  return `${kind} ${key}, in the ${layer === 'cluster' ? 'cluster' : `${cache} of ${session?.info.name ?? 'the operator'}`}`;
}

async function read(
  session: Session,
  { source, key, layer }: Address,
): Promise<{ body: unknown; remark?: string }> {
  if (layer === 'cluster') throw new Error('not yet');
  const { summary, body, omitted } = await session.read('object', { source, key, layer });
  if (!summary) return { body: undefined, remark: 'It is not in this cache now.' };
  const { status } = session;
  const age =
    status.kind === 'live' ? undefined : `Not live: as of ${new Date(status.asOf).toLocaleString()}.`;
  return { body, remark: omitted ?? age };
}
