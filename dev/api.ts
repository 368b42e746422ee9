/* eslint-disable @typescript-eslint/no-explicit-any -- Tests read arbitrary objects. */
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import * as https from 'node:https';
import { text } from 'node:stream/consumers';
import { eventually } from './eventually';

export interface Manifest {
  apiVersion: string;
  kind: string;
  metadata: { name: string; namespace?: string; [field: string]: any };
  [field: string]: any;
}

export class ApiError extends Error {
  constructor(
    readonly code: number,
    readonly body: string,
  ) {
    super(`The API server answered ${code}: ${body}`);
  }
}

/** Plain requests to the API server, independent of the client that the product uses. */
export class Api {
  private readonly agent: https.Agent;
  private readonly plurals = new Map<string, string>();

  constructor(
    private readonly url: string,
    private readonly token: string,
    ca: Buffer,
  ) {
    this.agent = new https.Agent({ ca, keepAlive: true, maxSockets: 32 });
  }

  request(method: string, path: string, body?: unknown, contentType = 'application/json'): Promise<any> {
    const headers = { authorization: `Bearer ${this.token}`, 'content-type': contentType };
    return new Promise((resolve, reject) => {
      https
        .request(this.url + path, { method, headers, agent: this.agent }, (response) => {
          text(response)
            .then((answer) => {
              if (response.statusCode! >= 300) throw new ApiError(response.statusCode!, answer);
              return response.headers['content-type']?.includes('json') ? JSON.parse(answer) : answer;
            })
            .then(resolve, reject);
        })
        .on('error', reject)
        .end(body === undefined ? undefined : JSON.stringify(body));
    });
  }

  async collectionPath(apiVersion: string, kind: string, namespace?: string): Promise<string> {
    const base = apiVersion.includes('/') ? `/apis/${apiVersion}` : `/api/${apiVersion}`;
    if (!this.plurals.has(`${base} ${kind}`)) {
      const { resources } = await this.request('GET', base);
      for (const each of resources)
        if (!each.name.includes('/')) this.plurals.set(`${base} ${each.kind}`, each.name);
    }
    const plural = this.plurals.get(`${base} ${kind}`);
    assert.ok(plural, `${apiVersion} has no ${kind}`);
    return `${base}${namespace ? `/namespaces/${namespace}` : ''}/${plural}`;
  }

  private async path({ apiVersion, kind, metadata }: Manifest): Promise<string> {
    return `${await this.collectionPath(apiVersion, kind, metadata.namespace)}/${encodeURIComponent(metadata.name)}`;
  }

  async apply(object: Manifest): Promise<Manifest> {
    return this.request(
      'PATCH',
      `${await this.path(object)}?fieldManager=test&force=true`,
      object,
      'application/apply-patch+yaml',
    );
  }

  async patch(object: Manifest, patch: unknown, subresource = ''): Promise<Manifest> {
    return this.request(
      'PATCH',
      `${await this.path(object)}${subresource && `/${subresource}`}`,
      patch,
      'application/merge-patch+json',
    );
  }

  /** Undefined when it does not exist. */
  async get(object: Manifest): Promise<Manifest | undefined> {
    return this.request('GET', await this.path(object)).catch(ignoreNotFound);
  }

  async delete(object: Manifest): Promise<void> {
    await this.request('DELETE', await this.path(object)).catch(ignoreNotFound);
  }

  async list(apiVersion: string, kind: string, namespace?: string): Promise<Manifest[]> {
    return (await this.request('GET', await this.collectionPath(apiVersion, kind, namespace))).items;
  }

  /** Creates a namespace that no other test uses. */
  async namespace(prefix = 'test'): Promise<string> {
    const name = `${prefix}-${randomBytes(3).toString('hex')}`;
    await this.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } });
    return name;
  }

  /** Defines a custom resource at `v1` that accepts any fields and has a status, and waits until it is served. */
  async defineKind(
    group: string,
    kind: string,
    scope: 'Namespaced' | 'Cluster' = 'Namespaced',
    plural = `${kind.toLowerCase()}s`,
  ): Promise<void> {
    const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
    const versions = [{ name: 'v1', served: true, storage: true, schema, subresources: { status: {} } }];
    await this.apply({
      apiVersion: 'apiextensions.k8s.io/v1',
      kind: 'CustomResourceDefinition',
      metadata: { name: `${plural}.${group}` },
      spec: { group, scope, names: { kind, plural }, versions },
    });
    await eventually(() => this.list(`${group}/v1`, kind));
  }

  /** Creates a service account with these cluster-wide rules, and gives its token. Call it again to change them. */
  async account(
    name: string,
    rules: { apiGroups: string[]; resources: string[]; verbs: string[] }[],
  ): Promise<string> {
    const apiVersion = 'rbac.authorization.k8s.io/v1';
    await this.apply({ apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name, namespace: 'default' } });
    await this.apply({ apiVersion, kind: 'ClusterRole', metadata: { name }, rules });
    await this.apply({
      apiVersion,
      kind: 'ClusterRoleBinding',
      metadata: { name },
      roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name },
      subjects: [{ kind: 'ServiceAccount', name, namespace: 'default' }],
    });
    const answer = await this.request('POST', `/api/v1/namespaces/default/serviceaccounts/${name}/token`, {
      spec: { expirationSeconds: 86_400 },
    });
    return answer.status.token;
  }
}

function ignoreNotFound(error: unknown): undefined {
  if (error instanceof ApiError && error.code === 404) return undefined;
  throw error;
}
