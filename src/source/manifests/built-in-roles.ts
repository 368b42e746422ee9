import type { Grant } from '../../model/wiring';

const READ = ['get', 'list', 'watch'];

const workloads = [
  'apps',
  'autoscaling',
  'batch',
  'extensions',
  'policy',
  'networking.k8s.io',
  'discovery.k8s.io',
];
const viewable =
  'configmaps endpoints events limitranges namespaces persistentvolumeclaims pods pods/log replicationcontrollers resourcequotas serviceaccounts services';

/** The built-in kinds of the role `view`. */
export const VIEW: Grant[] = [
  { apiGroups: [''], resources: viewable.split(' '), verbs: READ },
  { apiGroups: workloads, resources: ['*'], verbs: READ },
];

/** The rules of some roles that Kubernetes and OpenShift bring. */
export const BUILT_IN_ROLES: ReadonlyMap<string, Grant[]> = new Map([
  ['view', VIEW],
  ['cluster-monitoring-view', [{ apiGroups: [''], resources: ['namespaces'], verbs: ['get'] }]],
  ['cluster-admin', [{ apiGroups: ['*'], resources: ['*'], verbs: ['*'] }]],
  [
    'system:auth-delegator',
    [
      { apiGroups: ['authentication.k8s.io'], resources: ['tokenreviews'], verbs: ['create'] },
      { apiGroups: ['authorization.k8s.io'], resources: ['subjectaccessreviews'], verbs: ['create'] },
    ],
  ],
  [
    'extension-apiserver-authentication-reader',
    [{ apiGroups: [''], resources: ['configmaps'], verbs: READ, reach: 'home' }],
  ],
]);
