import type * as vscode from 'vscode';
import type { ReconcileEntry } from '../../protocol/history';
import type { Host, SourceCode } from '../core/host';
import { type Place, placeOf } from '../core/place';
import { chooseController } from './choices';
import { GraphPanel } from './panel';
import { type GraphTarget, runningTarget } from './target';

/** The argument of `cacheglass.showWorkflowGraph` that names an earlier run. */
export interface RunPlace extends Place {
  run?: ReconcileEntry;
}

export function register(host: Host): GraphPanel {
  const panel = host.own(new GraphPanel(host));

  host.command(
    'cacheglass.showWorkflowGraph',
    async (argument?: unknown) => {
      const place: RunPlace | undefined = placeOf(argument);
      const target =
        targetAt(host, place ?? host.selection.current) ?? (await chooseController(host, { sparing: true }));
      // The timeline keeps the focus, so that the arrow keys go on through its runs.
      await panel.show(target, Boolean(place?.run));
    },
    { untrusted: true },
  );
  host.command('cacheglass.copyWorkflowAsMermaid', () => panel.copyMermaid(), { untrusted: true });

  host.selection.onDidChange((place) => {
    const target = panel.isVisible && targetAt(host, place);
    if (target) void panel.retarget(target);
  });
  host.sessions.onDidAdd(() => panel.refresh());
  host.sessions.onDidRemove(({ id }) => {
    const { name, className, sessionId } = panel.target;
    if (id === sessionId) panel.target = { name, className };
    panel.refresh();
  });
  host.sessions.onDidChange(({ session, change }) => {
    const { running } = panel.scene ?? {};
    if (
      !running ||
      (running.session === session && (change.all || change.controllers.includes(running.controller.name)))
    )
      panel.refresh();
  });

  let following: vscode.Disposable | undefined;
  const followEdits = (sourceCode: SourceCode | undefined): void => {
    following?.dispose();
    following = sourceCode?.onDidChangeWiring(() => panel.scene?.running ?? panel.refresh());
  };
  followEdits(host.sourceCode.current);
  host.sourceCode.onDidChange(followEdits);
  return panel;
}

function targetAt(host: Host, place: RunPlace | undefined): GraphTarget | undefined {
  const session = host.sessions.get(place?.sessionId);
  const controller = session?.state.controllers.find(({ name }) => name === place?.controller);
  if (!place || !session || !controller?.workflows?.length) return undefined;
  const { primary, workflow, run } = place;
  return { ...runningTarget({ session, controller }), primary, workflow, run };
}
