import * as vscode from 'vscode';
import type { ClusterLink, CredentialPlugin, KubeOptions, LinkOptions, LoginPrompt } from '../../cluster';
import type { Session } from '../../live/session';
import { notificationPrompt } from './login-notification';

const RELINK_MS = 15_000;

/** Both settings have machine scope: a kubeconfig can run programs, so a workspace must not choose one. */
export function kubeOptions(): KubeOptions {
  const settings = vscode.workspace.getConfiguration('cacheglass');
  return {
    kubeconfig: settings.get<string>('kubeconfig') || undefined,
    context: settings.get<string>('context') || undefined,
  };
}

interface Kept {
  circumstances: string;
  link: Promise<ClusterLink>;
  settled?: { link: ClusterLink; at: number };
}

/** Each operator's own cluster, once it has been shown to be that. */
export class Clusters {
  /** For whatever the user has asked for: a credential plugin runs, in a notification. */
  readonly prompt: LoginPrompt = notificationPrompt;
  /** Whether a plugin may run although the user has asked for nothing. */
  allowsInBackground: (plugin: CredentialPlugin) => boolean = () => false;
  private links = new WeakMap<Session, Kept>();

  constructor(private readonly relinkMs = RELINK_MS) {}

  /** For the background, and cheap to call often. A link that failed, or has begun to, is made again after a while. */
  known(session: Session): Promise<ClusterLink> {
    const circumstances = circumstancesOf(session);
    const last = this.links.get(session);
    if (last?.circumstances === circumstances && !this.isDue(last)) return last.link;
    const refusal = (plugin: CredentialPlugin) =>
      this.allowsInBackground(plugin) ? undefined : 'has not been allowed to run in the background.';
    const link = linkCluster(session, { prompt: { ...this.prompt, refusal }, background: true });
    const kept: Kept = { circumstances, link };
    void link.then((link) => (kept.settled = { link, at: Date.now() }));
    this.links.set(session, kept);
    return link;
  }

  /** For a command of the user's. It reads the kubeconfig anew, and may run its credential plugin. */
  async connect(session: Session, signal?: AbortSignal): Promise<ClusterLink> {
    const link = await linkCluster(session, { prompt: this.prompt, signal });
    // The background makes a link of its own, which can use this login but cannot start another.
    this.links.delete(session);
    return link;
  }

  /** Has the background link every operator anew. */
  forget(): void {
    this.links = new WeakMap();
  }

  private isDue({ settled }: Kept): boolean {
    return !!settled && (settled.link.cluster?.outdated ?? true) && Date.now() - settled.at >= this.relinkMs;
  }
}

async function linkCluster(session: Session, options: LinkOptions): Promise<ClusterLink> {
  const { connectCluster } = await import('../../cluster');
  return connectCluster(session, { ...kubeOptions(), ...options });
}

/** Only a cached object can prove whose cluster it is, so the first one is worth another try. */
function circumstancesOf({ info, state }: Session): string {
  return JSON.stringify([info.instance, state.server, state.sources.some(({ size }) => size), kubeOptions()]);
}
