export { listContexts } from '../kubeconfig';
export { ForbiddenError, NamespaceAccess, type ClusterChoice } from './access';
export { deploymentTarget, type Replica, replicaLister } from './deployment';
export { ReplicaFollower } from './follower';
export { deploymentPatch, PATCH_FILE } from './patch';
export { podTarget, type WorkloadChoice, workloadId } from './pod-target';
export { listWorkloads, type Workload } from './workloads';
