import * as vscode from 'vscode';
import type { Session, Target } from '../../live';
import type { Host } from './host';
import { live } from './on-demand';

/** Attaches with progress, and shows the operator in the sidebar. */
export async function attachAndReveal(host: Host, target: Target): Promise<Session> {
  const progress = { location: vscode.ProgressLocation.Window, title: 'Attaching to the operator' };
  const session = await vscode.window.withProgress(progress, () => attachOnce(host, target));
  await host.reveal({ sessionId: session.id });
  return session;
}

/** Gives the session that the operator has already, if it was reached before by this or another way. */
export async function attachOnce(host: Host, target: Target): Promise<Session> {
  const { attach } = await live();
  const fresh = await attach(target);
  const existing = host.sessions.all.find(
    ({ info, status }) =>
      info.instance === fresh.info.instance && (status.kind === 'live' || status.kind === 'paused'),
  );
  if (existing) fresh.close();
  else host.sessions.add(fresh);
  return existing ?? fresh;
}
