import * as vscode from 'vscode';
import { attach, type Session, type Target } from '../../live';
import type { Host } from '../core/host';
import { inert } from '../core/text';

export async function withProgress<T>(title: string, work: () => Promise<T>): Promise<T> {
  return vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title: inert(title) },
    work,
  );
}

/** Attaches, unless this very probe is on show already. */
export async function attachOnce(host: Host, target: Target): Promise<Session> {
  const session = await attach(target);
  const shown = showing(host, session.info.instance);
  if (shown) session.close();
  else host.sessions.add(session);
  return shown ?? session;
}

export function showing(host: Host, instance: string): Session | undefined {
  return host.sessions.all.find(
    ({ info, status }) => info.instance === instance && status.kind !== 'recording',
  );
}
