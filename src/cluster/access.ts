import type { KubeConfig } from '@kubernetes/client-node';
import { keyOf, parseKey } from '../model/keys';
import type { Owner, ResourceType } from '../protocol/common';
import { ApiError, getJson, undefinedIfNotFound } from './api-reader';

const PAGE_SIZE = 500;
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

export interface ClusterPage {
  items: ClusterObject[];
  /** Of the list: where the server's history stands. */
  resourceVersion: string;
}

interface Metadata {
  namespace?: string;
  name: string;
  uid: string;
  resourceVersion: string;
  labels?: Record<string, string>;
  ownerReferences?: Owner[];
}

interface MetadataList {
  metadata: { resourceVersion: string; continue?: string };
  items: { metadata: Metadata }[] | null;
}

type Resources = { name: string; kind: string; namespaced: boolean }[];

/** Read-only questions to one API server. It never asks for the body of a Secret. */
export class ClusterAccess {
  private readonly discovered = new Map<string, Resources>();

  constructor(private readonly config: KubeConfig) {}

  get context(): string {
    return this.config.currentContext;
  }

  get server(): string {
    return this.config.getCurrentCluster()!.server;
  }

  /** Undefined when the object does not exist. */
  async metadata(type: ResourceType, key: string, signal?: AbortSignal): Promise<ClusterObject | undefined> {
    const path = await this.objectPath(type, key);
    const found = await getJson<{ metadata: Metadata }>(this.config, path, {
      accept: METADATA,
      signal,
    }).catch(undefinedIfNotFound);
    return found && summarise(found.metadata);
  }

  /** The whole object, or of a Secret only the metadata without annotations, which can repeat its values. */
  async body(type: ResourceType, key: string): Promise<unknown> {
    const path = await this.objectPath(type, key);
    if (type.kind !== 'Secret') return getJson(this.config, path).catch(undefinedIfNotFound);
    const found = await getJson<{ metadata: Metadata & { annotations?: unknown } }>(this.config, path, {
      accept: METADATA,
    }).catch(undefinedIfNotFound);
    delete found?.metadata.annotations;
    return found && { apiVersion: apiVersionOf(type), kind: type.kind, metadata: found.metadata };
  }

  /** Lists page by page. Stop iterating to stop listing. */
  async *list(
    type: ResourceType,
    { namespace, labelSelector, fieldSelector, signal }: ListOptions = {},
  ): AsyncGenerator<ClusterPage> {
    const path = await this.collectionPath(type, namespace);
    let next: string | undefined;
    do {
      const query = { labelSelector, fieldSelector, limit: String(PAGE_SIZE), continue: next };
      const { metadata, items } = await getJson<MetadataList>(this.config, path, {
        query,
        accept: METADATA_LIST,
        signal,
      });
      yield {
        items: (items ?? []).map((item) => summarise(item.metadata)),
        resourceVersion: metadata.resourceVersion,
      };
      next = metadata.continue;
    } while (next);
  }

  /** The objects of this name, among those that the options select. */
  async named(
    type: ResourceType,
    name: string,
    { namespace, fieldSelector }: ListOptions = {},
  ): Promise<ClusterObject[]> {
    const terms = [`metadata.name=${name.replace(/[\\,=]/g, '\\$&')}`, fieldSelector].filter(Boolean);
    const objects: ClusterObject[] = [];
    for await (const { items } of this.list(type, { namespace, fieldSelector: terms.join(',') }))
      objects.push(...items);
    return objects;
  }

  /** Whether the server itself counts this object under the field selector. */
  async matchesFields(type: ResourceType, key: string, fieldSelector: string): Promise<boolean> {
    const { namespace, name } = parseKey(key);
    return (await this.named(type, name, { namespace, fieldSelector })).length > 0;
  }

  private async objectPath(type: ResourceType, key: string): Promise<string> {
    const { namespace, name } = parseKey(key);
    return `${await this.collectionPath(type, namespace)}/${segment(name)}`;
  }

  private async collectionPath(type: ResourceType, namespace?: string): Promise<string> {
    if (type.group === undefined || !type.version)
      throw new Error(`${type.kind} is not a Kubernetes resource.`);
    const base = type.group
      ? `/apis/${segment(type.group)}/${segment(type.version)}`
      : `/api/${segment(type.version)}`;
    const find = () =>
      this.discovered.get(base)?.find(({ name, kind }) => kind === type.kind && !name.includes('/'));
    if (!find()) {
      const answer = await getJson<{ resources: Resources }>(this.config, base).catch(undefinedIfNotFound);
      this.discovered.set(base, answer?.resources ?? []);
    }
    const resource = find();
    if (!resource)
      throw new ApiError(404, `The cluster does not serve ${type.kind} in ${apiVersionOf(type)}.`);
    return `${base}${resource.namespaced && namespace ? `/namespaces/${segment(namespace)}` : ''}/${resource.name}`;
  }
}

/** Names come from users and probes, and must stay one part of the path. */
function segment(text: string): string {
  if (/^\.{0,2}$/.test(text)) throw new Error(`"${text}" is not a Kubernetes name.`);
  return encodeURIComponent(text);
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
