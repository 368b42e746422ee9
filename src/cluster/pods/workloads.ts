import { loadKubeConfig } from '../kubeconfig';
import { type NamespaceAccess, nameOf } from './access';
import { conditionOf } from './pod-target';
import { probeSettings } from './probe-settings';

export interface Context {
  name: string;
  cluster: string;
  current: boolean;
}

export interface Workload {
  kind: 'deployment' | 'pod';
  name: string;
  /** Such as `1/2 ready` or `CrashLoopBackOff`. */
  condition: string;
  probed: boolean;
}

/** The current one first. */
export async function listContexts(kubeconfig?: string): Promise<Context[]> {
  const config = await loadKubeConfig({ kubeconfig });
  return config
    .getContexts()
    .map(({ name, cluster }) => ({ name, cluster, current: name === config.getCurrentContext() }))
    .sort((a, b) => Number(b.current) - Number(a.current));
}

/** Deployments and then pods, those with a probe first. A user who may list only one kind gets that kind. */
export async function listWorkloads(access: NamespaceAccess): Promise<Workload[]> {
  const [deployments, pods] = await Promise.allSettled([access.deployments(), access.pods()]);
  if (pods.status === 'rejected' && deployments.status === 'rejected') throw pods.reason;
  const itemsOf = <T>(result: PromiseSettledResult<T[]>) =>
    result.status === 'fulfilled' ? result.value : [];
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
