import type { Reader } from '../live/session';
import { messageOf } from '../model/errors';
import type { State } from '../protocol/state';
import { ClusterAccess } from './access';
import { ApiError } from './api-reader';
import { type KubeOptions, loadKubeConfig } from './kubeconfig';

const SAMPLES_PER_SOURCE = 2;
const MAX_SAMPLES = 12;

export interface LinkOptions extends KubeOptions {
  /** Cancels the linking, and a credential plugin that it has started. */
  signal?: AbortSignal;
  /** Nobody asked for this link just now, so a login that failed or was cancelled is not started again for it. */
  background?: boolean;
}

/** Access to the operator's cluster, or the reason why nothing was checked against it. */
export type ClusterLink =
  { cluster: ClusterAccess; reason?: undefined } | { cluster?: undefined; reason: string };

/**
 * Opens the kubeconfig context, provided that it is the operator's cluster. An address proves little, since a
 * pod and a laptop reach one server by different ones; a cached object with the same uid on the server does.
 */
export async function connectCluster(reader: Reader, options: LinkOptions = {}): Promise<ClusterLink> {
  // The cluster has moved on since a recording was made, so it is never compared with one.
  if (reader.recordedFindings) return { reason: 'A recording holds no cluster.' };
  try {
    const cluster = new ClusterAccess(await loadKubeConfig(options));
    if (!options.background) cluster.allowLoginRetry();
    const state = await reader.read('state', {});
    const verdict = await sampleUids(reader, state, cluster, options.signal);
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
    if (options.signal?.aborted)
      return { reason: 'The cluster had not answered when the check was stopped.' };
    return { reason: messageOf(error).replace(/\.?$/, '.') };
  }
}

async function sampleUids(
  reader: Reader,
  state: State,
  cluster: ClusterAccess,
  signal?: AbortSignal,
): Promise<'same' | 'different' | 'unknown'> {
  // A source of another API server would vouch for that cluster, or against this one.
  const sources = state.sources.filter(
    ({ kind, size, server }) => kind === 'informer' && size && (!server || sameAddress(state.server, server)),
  );
  let others = 0;
  let refusal: ApiError | undefined;
  for (const source of sources.slice(0, MAX_SAMPLES / SAMPLES_PER_SOURCE)) {
    const { items } = await reader.read('objects', { source: source.id, limit: SAMPLES_PER_SOURCE });
    for (const { key, uid } of items.filter((item) => item.uid)) {
      const found = await cluster.metadata(source.type, key, signal).catch((error: unknown) => {
        if (!(error instanceof ApiError && [403, 404, 406].includes(error.code))) throw error;
        if (error.code !== 404) refusal ??= error;
        return undefined;
      });
      if (found?.uid === uid) return 'same';
      if (found) others++;
    }
  }
  if (sameAddress(state.server, cluster.server)) return 'unknown';
  // One object with another uid may just have been recreated behind a stuck watch.
  if (others > 1) return 'different';
  if (refusal) throw refusal;
  return 'unknown';
}

function sameAddress(one: string | undefined, other: string): boolean {
  const spell = (address: string) => (URL.parse(address)?.href ?? address).replace(/\/$/, '');
  return !!one && spell(one) === spell(other);
}
