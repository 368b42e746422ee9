import type { Duplex } from 'node:stream';
import { AttachError, type AttachStep } from '../../live/errors';
import { messageOf } from '../../model/errors';
import { ApiError, ApiReader, segment } from '../api-reader';
import { type KubeOptions, loadKubeConfig } from '../kubeconfig';
import type { Deployment, ObjectMeta, Pod } from './objects';

export interface ClusterChoice extends KubeOptions {
  /** The context's own unless given. */
  namespace?: string;
}

/** One request, in the words of RBAC, so that a refusal can name the missing permission. */
interface Request {
  step: AttachStep;
  verbs: string[];
  resource: string;
  name?: string;
  clusterWide?: boolean;
}

/** Reads one namespace of one cluster. It has no way to write. Every failure is an `AttachError`. */
export class NamespaceAccess {
  private constructor(
    private readonly api: ApiReader,
    readonly namespace: string,
  ) {}

  /** For when the user asks for the cluster, so a login that failed or was cancelled is tried again. */
  static open(choice: ClusterChoice): Promise<NamespaceAccess> {
    return NamespaceAccess.load(choice, { allowLoginRetry: true });
  }

  /** Opens once for all calls, in one context, and again only after a failure that a changed kubeconfig may cure. */
  static keep(choice: ClusterChoice): () => Promise<NamespaceAccess> {
    let access: NamespaceAccess | undefined;
    return async () => {
      const { context, namespace } = access ?? choice;
      if (!access || access.api.outdated)
        access = await NamespaceAccess.load({ ...choice, context, namespace });
      return access;
    };
  }

  private static async load(
    choice: ClusterChoice,
    { allowLoginRetry = false } = {},
  ): Promise<NamespaceAccess> {
    try {
      const api = new ApiReader(await loadKubeConfig(choice));
      if (allowLoginRetry) api.allowLoginRetry();
      return new NamespaceAccess(api, choice.namespace ?? api.context.namespace);
    } catch (error) {
      throw new AttachError('find the operator', messageOf(error), 'Check the kubeconfig and the context.');
    }
  }

  get context(): string {
    return this.api.context.name;
  }

  get server(): string {
    return this.api.context.server;
  }

  async namespaces(): Promise<string[]> {
    const request = { ...finding('list', 'namespaces'), clusterWide: true };
    const list = () => this.api.items<{ metadata?: ObjectMeta }>('/api/v1/namespaces');
    return (await this.ask(request, list)).map(nameOf);
  }

  pods(labelSelector?: string): Promise<Pod[]> {
    return this.ask(finding('list', 'pods'), () =>
      this.api.items(this.path('/api/v1', 'pods'), { query: { labelSelector } }),
    );
  }

  pod(name: string): Promise<Pod> {
    return this.ask(finding('get', 'pods', name), () => this.api.json(this.path('/api/v1', 'pods', name)));
  }

  deployments(): Promise<Deployment[]> {
    return this.ask(finding('list', 'deployments.apps'), () =>
      this.api.items(this.path('/apis/apps/v1', 'deployments')),
    );
  }

  deployment(name: string): Promise<Deployment> {
    return this.ask(finding('get', 'deployments.apps', name), () =>
      this.api.json(this.path('/apis/apps/v1', 'deployments', name)),
    );
  }

  async secretValue(name: string, key: string): Promise<string | undefined> {
    const { data } = await this.ask({ ...finding('get', 'secrets', name), step: 'authenticate' }, () =>
      this.api.json<{ data?: Record<string, string> }>(this.path('/api/v1', 'secrets', name)),
    );
    return data?.[key] === undefined ? undefined : Buffer.from(data[key], 'base64').toString();
  }

  /** The WebSocket of one connection to a port of the pod. */
  portForward(pod: string, port: number, signal: AbortSignal): Promise<Duplex> {
    // An upgrade to a WebSocket is authorised as "get", and from Kubernetes 1.35 as "create" too.
    const verbs = ['get', 'create'];
    return this.ask({ step: 'forward the port', verbs, resource: 'pods/portforward', name: pod }, () =>
      this.api.webSocket(this.path('/api/v1', 'pods', pod, 'portforward'), 'v4.channel.k8s.io', {
        query: { ports: String(port) },
        signal,
      }),
    );
  }

  private path(base: string, ...parts: string[]): string {
    return [base, 'namespaces', ...[this.namespace, ...parts].map(segment)].join('/');
  }

  private async ask<T>(request: Request, send: () => Promise<T>): Promise<T> {
    try {
      return await send();
    } catch (error) {
      throw this.explain(request, error);
    }
  }

  private explain({ step, verbs, resource, name, clusterWide }: Request, error: unknown): AttachError {
    const where = clusterWide ? 'in the cluster' : `in namespace ${this.namespace}`;
    const subject = `${resource}${name ? ` "${name}"` : ''} ${where}`;
    const status = error instanceof ApiError ? error.code : undefined;
    const fail = (problem: string, advice: string) => new AttachError(step, problem, advice);
    if (status === 403 && !messageOf(error).includes('cannot impersonate')) {
      return new ForbiddenError(
        step,
        `the user of context ${this.context} may not ${verbs.join(' or ')} ${subject}.`,
        `Ask for a role that allows ${verbs.map((verb) => `"${verb}"`).join(' and ')} on "${resource}".`,
      );
    }
    if (status === 404)
      return fail(`context ${this.context} has no ${subject}.`, 'Check the name and the namespace.');
    const problem = messageOf(error).replace(/^The /, 'the ');
    return fail(problem, `Check that kubectl works with context ${this.context}.`);
  }
}

/** The user lacks a permission. */
export class ForbiddenError extends AttachError {}

function finding(verb: string, resource: string, name?: string): Request {
  return { step: 'find the operator', verbs: [verb], resource, name };
}

export function nameOf(object: { metadata?: { name?: string } }): string {
  return object.metadata?.name ?? '';
}
