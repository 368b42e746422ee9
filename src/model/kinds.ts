import type { ResourceType } from '../protocol/common';

/** What `kubectl api-resources` lists for the built-in kinds, by `Kind.group`. A recording has no server to ask. */
const SHORT_NAMES: Record<string, string[]> = {
  'ComponentStatus.': ['cs'],
  'ConfigMap.': ['cm'],
  'Endpoints.': ['ep'],
  'Event.': ['ev'],
  'LimitRange.': ['limits'],
  'Namespace.': ['ns'],
  'Node.': ['no'],
  'PersistentVolume.': ['pv'],
  'PersistentVolumeClaim.': ['pvc'],
  'Pod.': ['po'],
  'ReplicationController.': ['rc'],
  'ResourceQuota.': ['quota'],
  'Secret.': [],
  'Service.': ['svc'],
  'ServiceAccount.': ['sa'],
  'CustomResourceDefinition.apiextensions.k8s.io': ['crd', 'crds'],
  'DaemonSet.apps': ['ds'],
  'Deployment.apps': ['deploy'],
  'ReplicaSet.apps': ['rs'],
  'StatefulSet.apps': ['sts'],
  'HorizontalPodAutoscaler.autoscaling': ['hpa'],
  'CronJob.batch': ['cj'],
  'Job.batch': [],
  'Lease.coordination.k8s.io': [],
  'EndpointSlice.discovery.k8s.io': [],
  'CertificateSigningRequest.certificates.k8s.io': ['csr'],
  'Event.events.k8s.io': ['ev'],
  'Ingress.networking.k8s.io': ['ing'],
  'IPAddress.networking.k8s.io': ['ip'],
  'NetworkPolicy.networking.k8s.io': ['netpol'],
  'PodDisruptionBudget.policy': ['pdb'],
  'ClusterRole.rbac.authorization.k8s.io': [],
  'ClusterRoleBinding.rbac.authorization.k8s.io': [],
  'Role.rbac.authorization.k8s.io': [],
  'RoleBinding.rbac.authorization.k8s.io': [],
  'PriorityClass.scheduling.k8s.io': ['pc'],
  'StorageClass.storage.k8s.io': ['sc'],
  'VolumeAttributesClass.storage.k8s.io': ['vac'],
};

/** The built-in kinds in common use. */
export const BUILT_IN_KINDS = Object.keys(SHORT_NAMES).map((name) => ({
  kind: name.slice(0, name.indexOf('.')),
  group: name.slice(name.indexOf('.') + 1),
}));

/**
 * Whether the user's word names this type as kubectl takes it: its kind, plural or short name in any case, alone
 * or with `.group` or `.version.group`. Only the cluster knows a custom kind's `shortNames`.
 */
export function namesType(word: string, type: ResourceType, shortNames: readonly string[] = []): boolean {
  const { kind, plural = kind, group, version } = type;
  return [kind, plural, ...shortNames, ...(SHORT_NAMES[`${kind}.${group}`] ?? [])].some((name) =>
    [name, `${name}.${group}`, `${name}.${version}.${group}`].some(
      (each) => each.toLowerCase() === word.toLowerCase(),
    ),
  );
}

/** The built-in kind that a short name stands for, or else the word itself. */
export function spelledOut(word: string): string {
  const [name] = Object.entries(SHORT_NAMES).find(([, names]) => names.includes(word.toLowerCase())) ?? [];
  return name?.split('.')[0] ?? word;
}
