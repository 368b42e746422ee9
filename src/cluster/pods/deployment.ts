import type { Deployment, LabelSelector, Pod } from './objects';
import { ProbeClient } from '../../live/client';
import { asAttachError } from '../../live/connect';
import { AttachError } from '../../live/errors';
import type { Endpoint, Target } from '../../live/session';
import { NamespaceAccess, nameOf } from './access';
import { podTarget, reachPod, type WorkloadChoice, workloadId } from './pod-target';
import { probeSettings } from './probe-settings';

export interface Replica {
  pod: string;
  target: Target;
}

/** Lists the running pods of a deployment that have a probe, newest first. A listing rejects when there is none. */
export function replicaLister(choice: WorkloadChoice): () => Promise<Replica[]> {
  const open = NamespaceAccess.keep(choice);
  return async () => {
    const pods = await probedPods(await open(), choice);
    return pods.map(nameOf).map((pod) => ({ pod, target: podTarget({ ...choice, name: pod }, open) }));
  };
}

/** A deployment as one operator: its leader, or else its newest replica, chosen again after each disconnect. */
export function deploymentTarget(choice: WorkloadChoice): Target {
  const open = NamespaceAccess.keep(choice);
  return {
    id: workloadId('deployment', choice),
    async resolve() {
      const access = await open();
      const pods = await probedPods(access, choice);
      let standby: Endpoint | undefined;
      let failure: Error | undefined;
      for (const pod of pods) {
        try {
          const endpoint = await reachPod(access, pod, choice);
          if (pods.length === 1 || !(await isStandby(endpoint))) {
            standby?.close?.();
            return endpoint;
          }
          if (standby) endpoint.close?.();
          standby ??= endpoint;
        } catch (error) {
          failure ??= error as Error;
        }
      }
      if (standby) return standby;
      throw failure!;
    },
  };
}

async function isStandby(endpoint: Endpoint): Promise<boolean> {
  const client = new ProbeClient(endpoint);
  try {
    return (await client.read('state', {})).leadership === 'standby';
  } catch (error) {
    endpoint.close?.();
    throw asAttachError(error, endpoint.url);
  } finally {
    client.close();
  }
}

async function probedPods(access: NamespaceAccess, choice: WorkloadChoice): Promise<Pod[]> {
  const deployment = await access.deployment(choice.name);
  const probed = (spec: Pod['spec']) => (probeSettings(spec).port ?? choice.port) !== undefined;
  const pods = (await access.pods(selectorText(deployment.spec?.selector ?? {})))
    .filter((pod) => belongsTo(pod, deployment) && probed(pod.spec))
    .filter((pod) => pod.status?.phase === 'Running' && !pod.metadata?.deletionTimestamp)
    .sort((a, b) => createdAt(b) - createdAt(a));
  if (pods.length > 0) return pods;
  const subject = `deployment ${choice.name} in namespace ${access.namespace}`;
  const [problem, advice] = probed(deployment.spec?.template.spec)
    ? [
        `${subject} has no running pod with a probe.`,
        'Wait for its rollout, or see why with "kubectl get pods".',
      ]
    : [`${subject} has no probe.`, 'Add it with "Cacheglass: Generate Deployment Patch".'];
  throw new AttachError('find the operator', problem, advice);
}

const createdAt = ({ metadata }: Pod): number => Date.parse(metadata?.creationTimestamp ?? '');

/** Selectors may overlap. A deployment's ReplicaSets are named after it, which saves the permission to list them. */
function belongsTo({ metadata }: Pod, deployment: Deployment): boolean {
  const owner = metadata?.ownerReferences?.find((reference) => reference.controller);
  const hash = metadata?.labels?.['pod-template-hash'];
  return owner?.kind === 'ReplicaSet' && owner.name === `${nameOf(deployment)}-${hash}`;
}

function selectorText({ matchLabels = {}, matchExpressions = [] }: LabelSelector): string {
  const expressions = matchExpressions.map(({ key, operator, values = [] }) => {
    if (operator === 'Exists') return key;
    if (operator === 'DoesNotExist') return `!${key}`;
    return `${key} ${operator.toLowerCase()} (${values.join(',')})`;
  });
  return [...Object.entries(matchLabels).map(([key, value]) => `${key}=${value}`), ...expressions].join(',');
}
