import type { Pod } from './objects';
import { AttachError } from '../../live/errors';
import type { Endpoint, Target } from '../../live/session';
import { NamespaceAccess, type ClusterChoice, nameOf } from './access';
import { forwardPort } from './forward';
import { probeSettings, type TokenSource } from './probe-settings';

export interface WorkloadChoice extends ClusterChoice {
  name: string;
  /** The probe's port, for a pod whose spec does not give it. */
  port?: number;
  /** Asked when the token cannot be had from the cluster. Without an answer, that failure stands. */
  fallbackToken?: (reason: AttachError) => Promise<string | undefined> | string | undefined;
}

export function workloadId(kind: 'pod' | 'deployment', { context, namespace, name }: WorkloadChoice): string {
  return [`${kind}/${name}`, namespace, context].filter(Boolean).join('@');
}

/** One pod, through restarts of its container. */
export function podTarget(choice: WorkloadChoice, open = NamespaceAccess.keep(choice)): Target {
  return {
    id: workloadId('pod', choice),
    async resolve() {
      const access = await open();
      return reachPod(access, await access.pod(choice.name), choice);
    },
  };
}

export async function reachPod(access: NamespaceAccess, pod: Pod, choice: WorkloadChoice): Promise<Endpoint> {
  const name = nameOf(pod);
  const settings = probeSettings(pod.spec);
  // The pod's word wins, so that a saved target cannot send the token to another container's port.
  const port = settings.port ?? choice.port;
  if (port === undefined) {
    throw new AttachError(
      'find the operator',
      `pod ${name} names no probe: it has no CACHEGLASS_PORT and no port called "cacheglass".`,
      'Add the probe to its Deployment with "Cacheglass: Generate Deployment Patch".',
    );
  }
  if (pod.status?.phase !== 'Running') {
    throw new AttachError(
      'find the operator',
      `pod ${name} is not running (${conditionOf(pod)}).`,
      'Wait for it to start, or see why with "kubectl describe pod".',
    );
  }
  const forward = await forwardPort(access, name, port);
  try {
    const token = await readToken(access, name, settings.tokens).catch(async (reason: AttachError) => {
      const given = await choice.fallbackToken?.(reason);
      if (!given) throw reason;
      return given;
    });
    return { ...forward, token: token.trim() };
  } catch (error) {
    forward.close();
    throw error;
  }
}

/** As the STATUS column of `kubectl get pods` has it. */
export function conditionOf(pod: Pod): string {
  if (pod.metadata?.deletionTimestamp) return 'Terminating';
  const waiting = pod.status?.containerStatuses?.find((container) => container.state?.waiting?.reason);
  return waiting?.state?.waiting?.reason ?? pod.status?.phase ?? 'Pending';
}

async function readToken(access: NamespaceAccess, pod: string, sources: TokenSource[]): Promise<string> {
  let failure: AttachError | undefined;
  for (const source of sources) {
    if ('value' in source) return source.value;
    try {
      const token = await access.secretValue(source.secret, source.key);
      if (token) return token;
      const problem = `Secret ${source.secret}, which pod ${pod} names, has no key "${source.key}".`;
      failure ??= new AttachError('authenticate', problem, 'Add it and restart the pod, or give the token.');
    } catch (error) {
      failure ??= error as AttachError;
    }
  }
  throw (
    failure ??
    new AttachError(
      'authenticate',
      `pod ${pod} names no Secret for the probe's token.`,
      'Set CACHEGLASS_TOKEN in the pod from a Secret, or give the token.',
    )
  );
}
