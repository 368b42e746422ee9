export { ClusterAccess, type ClusterObject } from './access';
export { compareSource, type Comparison, type Difference, type LeftOut } from './compare';
export { type ClusterLink, connectCluster } from './connect';
export { type KubeOptions, loadKubeConfig } from './kubeconfig';
