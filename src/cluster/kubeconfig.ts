import type { KubeConfig } from '@kubernetes/client-node';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import * as path from 'node:path';
import { messageOf } from '../model/errors';
import { nextTurn } from '../model/turns';

/** As kubectl's flags of these names. */
export interface KubeOptions {
  kubeconfig?: string;
  context?: string;
}

/**
 * Loads the given file, else those in `KUBECONFIG`, else `~/.kube/config`. As in kubectl, the first file to
 * define a name wins. Unlike the client's own default, it never falls back to a server that nobody named.
 */
export async function loadKubeConfig({ kubeconfig, context }: KubeOptions = {}): Promise<KubeConfig> {
  const wanted = kubeconfig
    ? [kubeconfig]
    : (process.env.KUBECONFIG || path.join(homedir(), '.kube', 'config')).split(path.delimiter);
  const files = wanted.filter((file) => existsSync(file));
  if (files.length === 0) throw new Error(`There is no kubeconfig at ${wanted.join(' or ')}.`);
  // Every attach comes here. This module is a twentieth of the client, and still a turn's work for the editor.
  await nextTurn();
  const { KubeConfig } = await import('@kubernetes/client-node/dist/config.js');
  await nextTurn();
  const parts = files.map((file) => {
    const part = new KubeConfig();
    try {
      part.loadFromFile(file);
    } catch (error) {
      // The rest of a YAML error quotes the file, which holds credentials.
      throw new Error(`${file} is not a kubeconfig: ${messageOf(error).split('\n')[0]}`, { cause: error });
    }
    return part;
  });
  const merged = new KubeConfig();
  merged.loadFromOptions({
    clusters: parts.flatMap((part) => part.clusters),
    users: parts.flatMap((part) => part.users),
    contexts: parts.flatMap((part) => part.contexts),
    currentContext: context || parts.find((part) => part.currentContext)?.currentContext,
  });
  if (!merged.currentContext) throw new Error(`${files.join(', ')} has no current context.`);
  if (!merged.getCurrentCluster())
    throw new Error(`${files.join(', ')} has no context "${merged.currentContext}" with a cluster.`);
  return merged;
}
