import * as vscode from 'vscode';
import type { Session } from '../../live/session';
import type { Host } from '../core/host';
import { pickSession } from '../core/pick';
import { placeOf } from '../core/place';
import { copyAgentArgument, updateAgentCopy } from './agent-argument';
import { AutoAttach } from './auto-attach';
import { localSection } from './local';
import { showAttachPicker } from './picker';
import { attachToUrl, urlSection } from './url';

/** Attaching, detaching and pausing. */
export function register(host: Host): void {
  host.attachSections.push(localSection(host), urlSection(host));
  host.command('cacheglass.attach', () => showAttachPicker(host));
  host.command('cacheglass.attachToUrl', (url: unknown) =>
    attachToUrl(host, typeof url === 'string' ? url : undefined),
  );
  host.command('cacheglass.detach', async (argument: unknown) =>
    host.sessions.remove((await pickSession(host, argument)).id),
  );
  host.command('cacheglass.pause', (argument: unknown) => setPaused(host, argument, true));
  host.command('cacheglass.resume', (argument: unknown) => setPaused(host, argument, false));
  host.command('cacheglass.copyAgentArgument', () => copyAgentArgument(host));
  host.own(new AutoAttach(host));
  followStatus(host);
  updateAgentCopy(host);
}

/** On an operator's row it concerns that operator, and otherwise all of them. */
function setPaused(host: Host, argument: unknown, paused: boolean): void {
  const place = placeOf(argument);
  const changing = host.sessions.all.filter(({ status }) => (status.kind === 'paused') !== paused);
  // The buttons in the view's title are handed whichever row has the focus.
  const named = changing.filter(({ id }) => id === place?.sessionId && !place.controller && !place.source);
  for (const session of named.length > 0 ? named : changing) session.setPaused(paused);
}

/** Logs each change of status, since reconnecting raises no pop-up, and keeps the pause button true. */
function followStatus({ sessions, log }: Host): void {
  const known = new WeakMap<Session, string>();
  const publish = (): void => {
    const paused = sessions.all.some(({ status }) => status.kind === 'paused');
    void vscode.commands.executeCommand('setContext', 'cacheglass.paused', paused);
  };
  const note = (session: Session): void => {
    const { status, info } = session;
    if (known.get(session) === status.kind) return;
    known.set(session, status.kind);
    log.info(
      `${info.name} (pid ${info.process.pid}): ${status.kind}${'reason' in status ? `. ${status.reason}` : ''}`,
    );
    publish();
  };
  sessions.onDidAdd(note);
  sessions.onDidChange(({ session }) => note(session));
  sessions.onDidRemove(publish);
}
