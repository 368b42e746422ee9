import * as vscode from 'vscode';
import { type ClusterLink, connectCluster, type KubeOptions } from '../../cluster';
import type { Session } from '../../live/session';

/** Both settings have machine scope: a kubeconfig can run programs, so a workspace must not choose one. */
export function kubeOptions(): KubeOptions {
  const settings = vscode.workspace.getConfiguration('cacheglass');
  return {
    kubeconfig: settings.get<string>('kubeconfig') || undefined,
    context: settings.get<string>('context') || undefined,
  };
}

/** Each operator's own cluster, once it has been shown to be that. */
export class Clusters {
  private readonly links = new WeakMap<Session, { circumstances: string; link: Promise<ClusterLink> }>();

  /** The last answer, while nothing has changed that bears on it. Asking may open a login page, so it is rare. */
  known(session: Session): Promise<ClusterLink> {
    const last = this.links.get(session);
    return last?.circumstances === circumstancesOf(session) ? last.link : this.connect(session);
  }

  /** Reads the kubeconfig anew. */
  connect(session: Session): Promise<ClusterLink> {
    const link = connectCluster(session, kubeOptions());
    this.links.set(session, { circumstances: circumstancesOf(session), link });
    return link;
  }
}

/** Only a cached object can prove whose cluster it is, so the first one is worth another try. */
function circumstancesOf({ info, state }: Session): string {
  return JSON.stringify([info.instance, state.server, state.sources.some(({ size }) => size), kubeOptions()]);
}
