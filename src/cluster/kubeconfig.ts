import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import * as path from 'node:path';
import {
  type ClusterEntry,
  type KubeconfigFile,
  readKubeconfigFile,
  type UserEntry,
} from './kubeconfig-file';
import type { LoginPrompt } from './login-prompt';

export interface KubeOptions {
  /** As kubectl's flag. */
  kubeconfig?: string;
  /** As kubectl's flag. */
  context?: string;
  /** Where a credential plugin meets the user. The terminal unless given. */
  prompt?: LoginPrompt;
}

/** One context of a kubeconfig, with the entries that it names. */
export interface KubeContext {
  name: string;
  namespace: string;
  /** A URL without credentials or a closing slash. */
  server: string;
  cluster: ClusterEntry;
  user: UserEntry;
  prompt?: LoginPrompt;
}

export interface ContextSummary {
  name: string;
  cluster: string;
  current: boolean;
}

/**
 * Loads the given file, else those in `KUBECONFIG`, else `~/.kube/config`. It never falls back to a server that no
 * kubeconfig names.
 */
export async function loadKubeConfig(options: KubeOptions = {}): Promise<KubeContext> {
  const { files, current, clusters, users, contexts } = await merge(options.kubeconfig);
  const name = options.context || current;
  if (!name) throw new Error(`${files} has no current context.`);
  const context = contexts.find((each) => each.name === name)?.context;
  const cluster = context && clusters.find((each) => each.name === context.cluster)?.cluster;
  if (!cluster?.server) throw new Error(`${files} has no context "${name}" with a cluster.`);
  const url = URL.parse(cluster.server.includes('://') ? cluster.server : `http://${cluster.server}`);
  if (!url || !/^https?:$/.test(url.protocol))
    throw new Error(`The server of context "${name}" in ${files} is not an http or https URL.`);
  const user = users.find((each) => each.name === context!.user)?.user ?? {};
  return {
    name,
    namespace: context!.namespace ?? 'default',
    server: url.origin + url.pathname.replace(/\/+$/, ''),
    cluster,
    user,
    prompt: options.prompt,
  };
}

/** Those that name a cluster, the current one first. */
export async function listContexts(kubeconfig?: string): Promise<ContextSummary[]> {
  const { contexts, current } = await merge(kubeconfig);
  return contexts
    .filter((entry) => entry === contexts.find(({ name }) => name === entry.name))
    .flatMap(({ name, context }) =>
      name && context?.cluster ? [{ name, cluster: context.cluster, current: name === current }] : [],
    )
    .sort((a, b) => Number(b.current) - Number(a.current));
}

type Sections = { [Name in 'clusters' | 'users' | 'contexts']: NonNullable<KubeconfigFile[Name]> };

/** The entries of all files in their order, since the first to define a name wins. */
async function merge(kubeconfig?: string): Promise<Sections & { files: string; current?: string }> {
  const wanted = kubeconfig
    ? [kubeconfig]
    : (process.env.KUBECONFIG || path.join(homedir(), '.kube', 'config')).split(path.delimiter);
  const files = wanted.filter((file) => existsSync(file));
  if (files.length === 0) throw new Error(`There is no kubeconfig at ${wanted.join(' or ')}.`);
  const parts = await Promise.all(files.map(readKubeconfigFile));
  return {
    files: files.join(', '),
    current: parts.map((part) => part['current-context']).find(Boolean),
    clusters: parts.flatMap((part) => part.clusters ?? []),
    users: parts.flatMap((part) => part.users ?? []),
    contexts: parts.flatMap((part) => part.contexts ?? []),
  };
}
