import * as vscode from 'vscode';
import type { Sharing } from '../../app/shareable';
import type { Session } from '../../live/session';
import type { Host } from '../core/host';

/** Saving is no request to use the kubeconfig, so it gets only the link that the background comparison has. */
export async function sharingOf(host: Host, session: Session): Promise<Sharing> {
  const compares = vscode.workspace.getConfiguration('cacheglass').get('compareInBackground', true);
  const link =
    compares && session.unpaused.status.kind === 'live'
      ? await host.clusters.known(session)
      : { reason: 'No comparison was asked for.' };
  return { link, known: () => (session.status.kind === 'paused' ? [] : host.findings.of(session.id)) };
}
