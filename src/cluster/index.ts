export { ClusterAccess, type ClusterObject } from './access';
export { ApiError } from './api-reader';
export { compareSource, type Comparison, type Difference, type LeftOut } from './compare';
export { type ClusterLink, connectCluster, type LinkOptions } from './connect';
export { type KubeOptions, loadKubeConfig } from './kubeconfig';
export type { CredentialPlugin, LoginPrompt, LoginView } from './login-prompt';
