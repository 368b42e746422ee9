import * as vscode from 'vscode';
import type { Session } from '../../live/session';
import { messageOf } from '../../model/errors';
import type { Location } from '../../model/location';
import type { Host, SourceCode } from '../core/host';
import { editorRange } from '../core/locations';
import type { Place } from '../core/place';
import { describeStatus } from '../core/status';
import { dotted, inert } from '../core/text';
import { Throttle } from '../core/throttle';
import { controllerText, nodeText, sourceText } from './lens-text';
import { type RunningController, runningControllers } from './running-wiring';

/** The editor waits for a quiet moment before it asks again, so a faster pace would starve it. */
const REFRESH_MS = 1000;
const AGE_REFRESH_MS = 5000;

interface Lens {
  location: Location;
  text: string;
  place: Omit<Place, 'sessionId'>;
}

/** Live counts and states above reconcilers, dependents and event sources. Without an operator there are none. */
export class Lenses implements vscode.CodeLensProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly subscriptions: vscode.Disposable;

  readonly onDidChangeCodeLenses = this.changed.event;

  constructor(
    private readonly host: Host,
    private readonly sourceCode: SourceCode,
  ) {
    const { sessions } = host;
    const throttle = new Throttle(() => this.changed.fire(), REFRESH_MS);
    const refresh = (): void => throttle.request();
    const ageing = setInterval(
      () => sessions.all.some(({ status }) => status.kind !== 'live') && refresh(),
      AGE_REFRESH_MS,
    );
    this.subscriptions = vscode.Disposable.from(
      { dispose: () => clearInterval(ageing) },
      throttle,
      this.changed,
      sessions.onDidAdd(refresh),
      sessions.onDidRemove(refresh),
      sessions.onDidChange(refresh),
      sourceCode.onDidChangeWiring(() => sessions.all.length > 0 && refresh()),
      vscode.workspace.onDidChangeConfiguration(
        (event) => event.affectsConfiguration('cacheglass.codeLens') && refresh(),
      ),
    );
  }

  async provideCodeLenses({ uri }: vscode.TextDocument): Promise<vscode.CodeLens[]> {
    const sessions = this.host.sessions.all;
    if (sessions.length === 0 || !vscode.workspace.getConfiguration('cacheglass').get('codeLens.enabled'))
      return [];
    const wiring = await this.sourceCode
      .wiring()
      .catch((error: unknown) => this.host.log.warn(messageOf(error)));
    if (!wiring) return [];
    const groups = sessions.flatMap((session) =>
      runningControllers(wiring, session.state).map(async (running) =>
        (await lensesOf(session, running, uri.fsPath)).map((lens) =>
          toCodeLens(lens, session, sessions.length > 1),
        ),
      ),
    );
    return (await Promise.all(groups)).flat();
  }

  dispose(): void {
    this.subscriptions.dispose();
  }
}

async function lensesOf(session: Session, running: RunningController, file: string): Promise<Lens[]> {
  const controller = running.controller.name;
  const here = ({ location }: { location: Location }): boolean => location.file === file;
  const lenses: Lens[] = [
    { location: running.location, text: controllerText(running.controller), place: { controller } },
  ];
  // The states are left out, not shown as empty, when an operator that is gone was never asked for them.
  const counts = running.nodes.some(here)
    ? await session.read('nodes', { controller }).catch(() => undefined)
    : undefined;
  for (const { workflow, node, location } of running.nodes) {
    const own = counts?.items.filter((each) => each.workflow === workflow && each.node === node);
    if (own) lenses.push({ location, text: nodeText(node, own), place: { controller } });
  }
  for (const { source, location, primary } of running.sources)
    if (!primary)
      lenses.push({
        location,
        text: sourceText(source, session.state.now),
        place: { controller, source: source.id },
      });
  return lenses.filter(here);
}

function toCodeLens(
  { location, text, place }: Lens,
  { id, info, status }: Session,
  nameOperator: boolean,
): vscode.CodeLens {
  const title = dotted(nameOperator && info.name, text, status.kind !== 'live' && describeStatus(status));
  return new vscode.CodeLens(editorRange(location.range), {
    title: inert(title),
    tooltip: `Show it in ${info.name}`,
    command: 'cacheglass.reveal',
    arguments: [{ ...place, sessionId: id }],
  });
}
