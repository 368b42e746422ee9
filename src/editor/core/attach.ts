import * as vscode from 'vscode';
import { attach, type Session, type Target } from '../../live';
import type { Host } from './host';

/** Attaches with progress, and shows the operator in the sidebar. An operator is never attached twice. */
export async function attachAndReveal(host: Host, target: Target): Promise<Session> {
  const progress = { location: vscode.ProgressLocation.Window, title: 'Attaching to the operator' };
  const fresh = await vscode.window.withProgress(progress, () => attach(target));
  const existing = host.sessions.all.find(
    ({ info, status }) =>
      info.instance === fresh.info.instance && (status.kind === 'live' || status.kind === 'paused'),
  );
  if (existing) fresh.close();
  else host.sessions.add(fresh);
  const session = existing ?? fresh;
  await host.reveal({ sessionId: session.id });
  return session;
}
