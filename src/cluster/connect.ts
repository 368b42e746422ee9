import type { Reader } from '../live/session';
import { messageOf } from '../model/errors';
import type { State } from '../protocol/state';
import { ClusterAccess } from './access';
import { ApiError } from './api-reader';
import { type KubeOptions, loadKubeConfig } from './kubeconfig';

const SAMPLES_PER_SOURCE = 2;
const MAX_SAMPLES = 12;
const TIMEOUT_MS = 10_000;

/** Access to the operator's cluster, or the reason why nothing was checked against it. */
export type ClusterLink =
  { cluster: ClusterAccess; reason?: undefined } | { cluster?: undefined; reason: string };

/**
 * Opens the kubeconfig context, provided that it is the operator's cluster. An address proves little, since a
 * pod and a laptop reach one server by different ones; a cached object with the same uid on the server does.
 */
export async function connectCluster(reader: Reader, options: KubeOptions = {}): Promise<ClusterLink> {
  // The cluster has moved on since a recording was made, so it is never compared with one.
  if (reader.recordedFindings) return { reason: 'A recording holds no cluster.' };
  try {
    const cluster = new ClusterAccess(await loadKubeConfig(options));
    const state = await reader.read('state', {});
    const verdict = await sampleUids(reader, state, cluster);
    if (verdict === 'same' || (verdict === 'unknown' && sameAddress(state.server, cluster.server)))
      return { cluster };
    const problem =
      verdict === 'different'
        ? "is not the operator's cluster"
        : "shows none of the operator's cached objects, so it may be another cluster";
    return {
      reason: `The context "${cluster.context}" ${problem}${state.server ? ` (the operator uses ${state.server})` : ''}.`,
    };
  } catch (error) {
    return { reason: messageOf(error).replace(/\.?$/, '.') };
  }
}

async function sampleUids(
  reader: Reader,
  state: State,
  cluster: ClusterAccess,
): Promise<'same' | 'different' | 'unknown'> {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const sources = state.sources.filter(({ kind, size }) => kind === 'informer' && size);
  let others = 0;
  for (const source of sources.slice(0, MAX_SAMPLES / SAMPLES_PER_SOURCE)) {
    const { items } = await reader.read('objects', { source: source.id, limit: SAMPLES_PER_SOURCE });
    for (const { key, uid } of items.filter((item) => item.uid)) {
      const found = await cluster.metadata(source.type, key, signal).catch((error: unknown) => {
        if (error instanceof ApiError && [403, 404].includes(error.code)) return undefined;
        throw error;
      });
      if (found?.uid === uid) return 'same';
      if (found) others++;
    }
  }
  // One object with another uid may just have been recreated behind a stuck watch.
  return others > 1 && !sameAddress(state.server, cluster.server) ? 'different' : 'unknown';
}

function sameAddress(operator: string | undefined, kubeconfig: string): boolean {
  const spell = (address: string) => new URL(address).href.replace(/\/$/, '');
  return !!operator && URL.canParse(operator) && spell(operator) === spell(kubeconfig);
}
