import type { AppsV1Api, CoreV1Api, KubeConfig, V1Deployment, V1Pod } from '@kubernetes/client-node';
import { AttachError, type AttachStep } from '../../live/errors';
import { messageOf } from '../../model/errors';
import { type KubeOptions, loadKubeConfig } from '../kubeconfig';

export const REQUEST_TIMEOUT_MS = 20_000;

export interface ClusterChoice extends KubeOptions {
  /** The context's own unless given. */
  namespace?: string;
}

/** One request, in the words of RBAC, so that a refusal can name the missing permission. */
export interface Request {
  step: AttachStep;
  verbs: string[];
  resource: string;
  name?: string;
  clusterWide?: boolean;
}

/** Reads one namespace of one cluster. It has no way to write. Every failure is an `AttachError`. */
export class NamespaceAccess {
  /** The kubeconfig may have better credentials, or another address, by now. */
  private outdated = false;

  private constructor(
    readonly config: KubeConfig,
    readonly namespace: string,
    private readonly core: CoreV1Api,
    private readonly apps: AppsV1Api,
  ) {}

  static async open({ kubeconfig, context, namespace }: ClusterChoice): Promise<NamespaceAccess> {
    const { AppsV1Api, CoreV1Api } = await import('@kubernetes/client-node');
    try {
      const config = await loadKubeConfig({ kubeconfig, context });
      return new NamespaceAccess(
        config,
        namespace ?? config.getContextObject(config.getCurrentContext())?.namespace ?? 'default',
        config.makeApiClient(CoreV1Api),
        config.makeApiClient(AppsV1Api),
      );
    } catch (error) {
      throw new AttachError('find the operator', messageOf(error), 'Check the kubeconfig and the context.');
    }
  }

  /**
   * Opens once for all calls, and again only after a failure that a changed kubeconfig may cure. Each opening would
   * otherwise run the user's login plugin anew.
   */
  static keep(choice: ClusterChoice): () => Promise<NamespaceAccess> {
    let access: NamespaceAccess | undefined;
    return async () => {
      const { context, namespace } = access ?? choice;
      if (!access || access.outdated) access = await NamespaceAccess.open({ ...choice, context, namespace });
      return access;
    };
  }

  get context(): string {
    return this.config.getCurrentContext();
  }

  async namespaces(): Promise<string[]> {
    const request = { ...finding('list', 'namespaces'), clusterWide: true };
    const { items } = await this.ask(request, this.core.listNamespace());
    return items.map(nameOf);
  }

  async pods(labelSelector?: string): Promise<V1Pod[]> {
    const answer = this.core.listNamespacedPod({ namespace: this.namespace, labelSelector });
    return (await this.ask(finding('list', 'pods'), answer)).items;
  }

  pod(name: string): Promise<V1Pod> {
    const answer = this.core.readNamespacedPod({ namespace: this.namespace, name });
    return this.ask(finding('get', 'pods', name), answer);
  }

  async deployments(): Promise<V1Deployment[]> {
    const answer = this.apps.listNamespacedDeployment({ namespace: this.namespace });
    return (await this.ask(finding('list', 'deployments.apps'), answer)).items;
  }

  deployment(name: string): Promise<V1Deployment> {
    const answer = this.apps.readNamespacedDeployment({ namespace: this.namespace, name });
    return this.ask(finding('get', 'deployments.apps', name), answer);
  }

  async secretValue(name: string, key: string): Promise<string | undefined> {
    const answer = this.core.readNamespacedSecret({ namespace: this.namespace, name });
    const { data } = await this.ask({ ...finding('get', 'secrets', name), step: 'authenticate' }, answer);
    return data?.[key] === undefined ? undefined : Buffer.from(data[key], 'base64').toString();
  }

  /** Waits for an answer, since the client has no timeout of its own, and explains a failure. */
  async ask<T>(request: Request, answer: Promise<T>): Promise<T> {
    let timer: NodeJS.Timeout | undefined;
    const timeout = new Promise<never>((_, reject) => {
      const error = new Error(`no answer in ${REQUEST_TIMEOUT_MS / 1000} seconds`);
      timer = setTimeout(() => reject(error), REQUEST_TIMEOUT_MS);
    });
    try {
      return await Promise.race([answer, timeout]);
    } catch (error) {
      throw this.explain(request, error);
    } finally {
      clearTimeout(timer);
    }
  }

  private explain({ step, verbs, resource, name, clusterWide }: Request, error: unknown): AttachError {
    const where = clusterWide ? 'in the cluster' : `in namespace ${this.namespace}`;
    const subject = `${resource}${name ? ` "${name}"` : ''} ${where}`;
    // A refused WebSocket gives an event that is no Error, with the status only in its message.
    const { code, message = String(error) } = error as { code?: unknown; message?: string };
    const status = typeof code === 'number' ? code : Number(/server response: (\d+)/.exec(message)?.[1]);
    const fail = (problem: string, advice: string) => new AttachError(step, problem, advice);
    this.outdated ||= status !== 403 && status !== 404;
    if (status === 403) {
      return fail(
        `the user of context ${this.context} may not ${verbs.join(' or ')} ${subject}.`,
        `Ask for a role that allows ${verbs.map((verb) => `"${verb}"`).join(' and ')} on "${resource}".`,
      );
    }
    if (status === 401)
      return fail(`the cluster refused the credentials of context ${this.context}.`, 'Log in again.');
    if (status === 404)
      return fail(`context ${this.context} has no ${subject}.`, 'Check the name and the namespace.');
    const server = this.config.getCurrentCluster()?.server;
    return fail(
      `the request for ${subject} to ${server} failed (${status ? `HTTP ${status}` : message}).`,
      `Check that kubectl works with context ${this.context}.`,
    );
  }
}

function finding(verb: string, resource: string, name?: string): Request {
  return { step: 'find the operator', verbs: [verb], resource, name };
}

export function nameOf(object: { metadata?: { name?: string } }): string {
  return object.metadata?.name ?? '';
}
