import { ForbiddenError, type NamespaceAccess, nameOf } from './access';
import { conditionOf } from './pod-target';
import { probeSettings } from './probe-settings';

export interface Workload {
  kind: 'deployment' | 'pod';
  name: string;
  /** Such as `1/2 ready` or `CrashLoopBackOff`. */
  condition: string;
  probed: boolean;
}

/** Deployments and then pods, those with a probe first. A user who may list only one kind gets that kind. */
export async function listWorkloads(access: NamespaceAccess): Promise<Workload[]> {
  const [deployments, pods] = await Promise.allSettled([access.deployments(), access.pods()]);
  if (pods.status === 'rejected' && deployments.status === 'rejected') throw pods.reason;
  const itemsOf = <T>(result: PromiseSettledResult<T[]>) => {
    if (result.status === 'fulfilled') return result.value;
    if (result.reason instanceof ForbiddenError) return [];
    throw result.reason;
  };
  const workloads: Workload[] = [
    ...itemsOf(deployments).map((deployment) => ({
      kind: 'deployment' as const,
      name: nameOf(deployment),
      condition: `${deployment.status?.readyReplicas ?? 0}/${deployment.spec?.replicas ?? 1} ready`,
      probed: probeSettings(deployment.spec?.template.spec).port !== undefined,
    })),
    ...itemsOf(pods).map((pod) => ({
      kind: 'pod' as const,
      name: nameOf(pod),
      condition: conditionOf(pod),
      probed: probeSettings(pod.spec).port !== undefined,
    })),
  ];
  return workloads.sort((a, b) => Number(b.probed) - Number(a.probed));
}
