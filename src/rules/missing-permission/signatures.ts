import { signature } from '../../model/signature';

/** From the admission plugin OwnerReferencesPermissionEnforcement, which OpenShift enables. */
export const NO_FINALIZER_RIGHT = signature`cannot set blockOwnerDeletion if an ownerReference refers to a resource you can't set finalizers on`;
export const NO_DELETE_RIGHT = signature`cannot set an ownerRef on a resource you can't delete`;
export const ESCALATION = signature`is attempting to grant RBAC permissions not currently held`;

export const signatures = [NO_FINALIZER_RIGHT, NO_DELETE_RIGHT, ESCALATION];
