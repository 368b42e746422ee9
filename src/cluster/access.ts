import { keyOf, parseKey } from '../model/keys';
import type { Owner, ResourceType } from '../protocol/common';
import { ApiError, ApiReader, type GetOptions, type Page, segment, undefinedIfNotFound } from './api-reader';
import type { KubeContext } from './kubeconfig';

const METADATA = 'application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1';
const METADATA_LIST = 'application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1';

/** What the API server says of an object, without its body or annotations. */
export interface ClusterObject {
  key: string;
  namespace?: string;
  name: string;
  uid: string;
  resourceVersion: string;
  labels: Record<string, string>;
  owners: Owner[];
}

export interface ListOptions {
  namespace?: string;
  labelSelector?: string;
  fieldSelector?: string;
  signal?: AbortSignal;
}

export type ClusterPage = Page<ClusterObject>;

interface Metadata {
  namespace?: string;
  name: string;
  uid: string;
  resourceVersion: string;
  labels?: Record<string, string>;
  ownerReferences?: Owner[];
}

interface Resource {
  name: string;
  kind: string;
  namespaced: boolean;
  shortNames?: string[];
}

/**
 * Read-only questions to one API server. A failure is an error with a plain sentence, never an empty result. Asked by
 * type, it never requests the body of a Secret.
 */
export class ClusterAccess {
  private readonly discovered = new Map<string, Resource[]>();
  private readonly api: ApiReader;

  constructor(context: KubeContext) {
    this.api = new ApiReader(context);
  }

  get context(): string {
    return this.api.context.name;
  }

  get server(): string {
    return this.api.context.server;
  }

  /** Whether a request has failed in a way that reading the kubeconfig again may cure. */
  get outdated(): boolean {
    return this.api.outdated;
  }

  /** For when the user asks for the cluster: a credential plugin that failed or was cancelled may run again. */
  allowLoginRetry(): void {
    this.api.allowLoginRetry();
  }

  /** The JSON at any path, such as `/apis`. What does not exist is an `ApiError` with the code 404. */
  get<T>(path: string, options?: GetOptions): Promise<T> {
    return this.api.json(path, options);
  }

  /** The whole objects of the list at any path, from all its pages. */
  items<T>(path: string, options?: GetOptions): Promise<T[]> {
    return this.api.items(path, options);
  }

  /** Undefined when the object does not exist. */
  async metadata(type: ResourceType, key: string, signal?: AbortSignal): Promise<ClusterObject | undefined> {
    const path = await this.objectPath(type, key, signal);
    const get = (accept?: string) => this.get<{ metadata: Metadata }>(path, { accept, signal });
    const found = await get(METADATA)
      .catch((error: unknown) => {
        if (!needsWholeObjects(type, error)) throw error;
        return get();
      })
      .catch(undefinedIfNotFound);
    return found && summarise(found.metadata);
  }

  /** The whole object, or of a Secret only the metadata without annotations, which can repeat its values. */
  async body(type: ResourceType, key: string, signal?: AbortSignal): Promise<unknown> {
    const path = await this.objectPath(type, key, signal);
    if (type.kind !== 'Secret') return this.get(path, { signal }).catch(undefinedIfNotFound);
    const found = await this.get<{ metadata: Metadata & { annotations?: unknown } }>(path, {
      accept: METADATA,
      signal,
    }).catch(undefinedIfNotFound);
    delete found?.metadata.annotations;
    return found && { apiVersion: apiVersionOf(type), kind: type.kind, metadata: found.metadata };
  }

  /** Lists page by page. Stop iterating to stop listing. */
  async *list(
    type: ResourceType,
    { namespace, labelSelector, fieldSelector, signal }: ListOptions = {},
  ): AsyncGenerator<ClusterPage> {
    const path = await this.collectionPath(type, namespace, signal);
    const query = { labelSelector, fieldSelector };
    const open = (accept?: string) => this.api.pages<{ metadata: Metadata }>(path, { query, accept, signal });
    let pages = open(METADATA_LIST);
    let page = await pages.next().catch((error: unknown) => {
      if (!needsWholeObjects(type, error)) throw error;
      return (pages = open()).next();
    });
    for (; !page.done; page = await pages.next())
      yield { ...page.value, items: page.value.items.map((item) => summarise(item.metadata)) };
  }

  /** The objects of this name, among those that the options select. */
  async named(
    type: ResourceType,
    name: string,
    { namespace, fieldSelector, signal }: ListOptions = {},
  ): Promise<ClusterObject[]> {
    const terms = [`metadata.name=${name.replace(/[\\,=]/g, '\\$&')}`, fieldSelector].filter(Boolean);
    const objects: ClusterObject[] = [];
    for await (const { items } of this.list(type, { namespace, fieldSelector: terms.join(','), signal }))
      objects.push(...items);
    return objects;
  }

  /** Whether the server itself counts this object under the field selector. */
  async matchesFields(type: ResourceType, key: string, fieldSelector: string): Promise<boolean> {
    const { namespace, name } = parseKey(key);
    return (await this.named(type, name, { namespace, fieldSelector })).length > 0;
  }

  /** As kubectl accepts them, such as `svc`. */
  async shortNamesOf(type: ResourceType, signal?: AbortSignal): Promise<string[]> {
    return (await this.discover(type, signal)).resource.shortNames ?? [];
  }

  private async objectPath(type: ResourceType, key: string, signal?: AbortSignal): Promise<string> {
    const { namespace, name } = parseKey(key);
    return `${await this.collectionPath(type, namespace, signal)}/${segment(name)}`;
  }

  private async collectionPath(
    type: ResourceType,
    namespace?: string,
    signal?: AbortSignal,
  ): Promise<string> {
    const { base, resource } = await this.discover(type, signal);
    return `${base}${resource.namespaced && namespace ? `/namespaces/${segment(namespace)}` : ''}/${resource.name}`;
  }

  private async discover(
    type: ResourceType,
    signal?: AbortSignal,
  ): Promise<{ base: string; resource: Resource }> {
    if (type.group === undefined || !type.version)
      throw new Error(`${type.kind} is not a Kubernetes resource.`);
    const base = type.group
      ? `/apis/${segment(type.group)}/${segment(type.version)}`
      : `/api/${segment(type.version)}`;
    const find = () =>
      this.discovered.get(base)?.find(({ name, kind }) => kind === type.kind && !name.includes('/'));
    if (!find()) {
      const answer = await this.get<{ resources: Resource[] }>(base, { signal }).catch(undefinedIfNotFound);
      this.discovered.set(base, answer?.resources ?? []);
    }
    const resource = find();
    if (!resource)
      throw new ApiError(404, `The cluster does not serve ${type.kind} in ${apiVersionOf(type)}.`);
    return { base, resource };
  }
}

/** An aggregated API server or a gateway may be unable to give metadata alone. */
function needsWholeObjects(type: ResourceType, error: unknown): boolean {
  return error instanceof ApiError && error.code === 406 && type.kind !== 'Secret';
}

function apiVersionOf({ group, version }: ResourceType): string {
  return group ? `${group}/${version}` : `${version}`;
}

function summarise({
  namespace,
  name,
  uid,
  resourceVersion,
  labels = {},
  ownerReferences = [],
}: Metadata): ClusterObject {
  return {
    key: keyOf({ namespace, name }),
    namespace,
    name,
    uid,
    resourceVersion,
    labels,
    owners: ownerReferences,
  };
}
