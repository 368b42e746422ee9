import type { Scope } from '../../../model/wiring';

const MODEL = 'io.fabric8.kubernetes.api.model';

/** fabric8's classes for built-in kinds: a package without its version, then namespaced and cluster-scoped kinds. */
const packages: [name: string, namespaced: string, cluster: string][] = [
  [
    MODEL,
    'Binding ConfigMap Endpoints Event LimitRange PersistentVolumeClaim Pod PodTemplate ReplicationController ResourceQuota Secret Service ServiceAccount',
    'APIService ComponentStatus Namespace Node PersistentVolume',
  ],
  [
    `${MODEL}.admissionregistration`,
    '',
    'MutatingAdmissionPolicy MutatingAdmissionPolicyBinding MutatingWebhookConfiguration ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration',
  ],
  [`${MODEL}.apiextensions`, '', 'CustomResourceDefinition'],
  [`${MODEL}.apps`, 'ControllerRevision DaemonSet Deployment ReplicaSet StatefulSet', ''],
  [`${MODEL}.autoscaling`, 'HorizontalPodAutoscaler', ''],
  [`${MODEL}.batch`, 'CronJob Job', ''],
  [`${MODEL}.certificates`, '', 'CertificateSigningRequest ClusterTrustBundle'],
  [`${MODEL}.coordination`, 'Lease', ''],
  [`${MODEL}.discovery`, 'EndpointSlice', ''],
  [`${MODEL}.events`, 'Event', ''],
  [`${MODEL}.flowcontrol`, '', 'FlowSchema PriorityLevelConfiguration'],
  [
    `${MODEL}.gatewayapi`,
    'Gateway GRPCRoute HTTPRoute ReferenceGrant TCPRoute TLSRoute UDPRoute',
    'GatewayClass',
  ],
  [`${MODEL}.networking`, 'Ingress NetworkPolicy', 'IngressClass IPAddress ServiceCIDR'],
  [`${MODEL}.node`, '', 'RuntimeClass'],
  [`${MODEL}.policy`, 'PodDisruptionBudget', 'PodSecurityPolicy'],
  [`${MODEL}.rbac`, 'Role RoleBinding', 'ClusterRole ClusterRoleBinding'],
  [`${MODEL}.resource`, 'ResourceClaim ResourceClaimTemplate', 'DeviceClass ResourceSlice'],
  [`${MODEL}.scheduling`, '', 'PriorityClass'],
  [`${MODEL}.storage`, 'CSIStorageCapacity', 'CSIDriver CSINode StorageClass VolumeAttachment'],
  [
    'io.fabric8.openshift.api.model',
    'BuildConfig DeploymentConfig ImageStream Route',
    'Project SecurityContextConstraints',
  ],
  ['io.fabric8.openshift.api.model.monitoring', 'PodMonitor PrometheusRule ServiceMonitor', ''],
];

const scopes = new Map<string, Scope>(
  packages.flatMap(([name, namespaced, cluster]) => [
    ...namespaced.split(' ').map((kind) => [`${name}.${kind}`, 'namespaced'] as const),
    ...cluster.split(' ').map((kind) => [`${name}.${kind}`, 'cluster'] as const),
  ]),
);

export function builtInScope(className: string): Scope | undefined {
  return className.endsWith('.') ? undefined : scopes.get(className.replace(/\.v\d\w*(?=\.\w+$)/, ''));
}
