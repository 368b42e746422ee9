// Who holds which roles. The API server would say so itself, but only in answer to a POST.
import type { PolicyRule } from '../model/rbac';
import type { ClusterAccess } from './access';
import { segment, undefinedIfNotFound } from './api-reader';

const RBAC = '/apis/rbac.authorization.k8s.io/v1';

export interface Binding {
  /** Absent for a ClusterRoleBinding. */
  namespace?: string;
  role: { kind: string; name: string };
  /** As the API server names them. Groups are left out: only the server knows who is in one. */
  users: string[];
}

interface BindingObject {
  metadata: { namespace?: string };
  roleRef: { kind: string; name: string };
  subjects?: { kind: string; name: string; namespace?: string }[];
}

interface RoleObject {
  metadata: { name: string; namespace?: string };
  rules?: Partial<PolicyRule>[] | null;
}

/** Every binding of the cluster, with the rules of its role. */
export async function allGrants(
  cluster: ClusterAccess,
  signal?: AbortSignal,
): Promise<(Binding & { rules: PolicyRule[] })[]> {
  const [bindings, ...roles] = await Promise.all([
    bindingsAt(cluster, ['clusterrolebindings', 'rolebindings'], signal),
    ...['clusterroles', 'roles'].map((path) => cluster.items<RoleObject>(`${RBAC}/${path}`, { signal })),
  ]);
  const byPath = new Map(
    roles.flat().map((role) => [pathOf(role.metadata.name, role.metadata.namespace), role]),
  );
  return bindings.map((binding) => ({ ...binding, rules: rulesOf(byPath.get(rolePathOf(binding))) }));
}

/** The rules that are bound to one user by name, in a namespace or at cluster scope. */
export async function grantsOf(
  cluster: ClusterAccess,
  user: string,
  namespace: string | undefined,
  signal?: AbortSignal,
): Promise<PolicyRule[]> {
  const paths = [
    'clusterrolebindings',
    ...(namespace ? [`namespaces/${segment(namespace)}/rolebindings`] : []),
  ];
  const bindings = (await bindingsAt(cluster, paths, signal)).filter(({ users }) => users.includes(user));
  const roles = await Promise.all(
    bindings.map((binding) =>
      cluster.get<RoleObject>(rolePathOf(binding), { signal }).catch(undefinedIfNotFound),
    ),
  );
  return roles.flatMap(rulesOf);
}

async function bindingsAt(cluster: ClusterAccess, paths: string[], signal?: AbortSignal): Promise<Binding[]> {
  const lists = await Promise.all(
    paths.map((path) => cluster.items<BindingObject>(`${RBAC}/${path}`, { signal })),
  );
  return lists.flat().map(({ metadata: { namespace }, roleRef: { kind, name }, subjects = [] }) => ({
    namespace,
    role: { kind, name },
    users: subjects
      .filter((subject) => subject.kind !== 'Group')
      .map((subject) =>
        subject.kind === 'User'
          ? subject.name
          : `system:serviceaccount:${subject.namespace ?? namespace}:${subject.name}`,
      ),
  }));
}

function rolePathOf({ role, namespace }: Binding): string {
  return pathOf(role.name, role.kind === 'Role' ? namespace : undefined);
}

function pathOf(name: string, namespace?: string): string {
  return `${RBAC}/${namespace ? `namespaces/${segment(namespace)}/roles` : 'clusterroles'}/${segment(name)}`;
}

/** A rule without resources is about URLs such as /metrics. */
function rulesOf(role: RoleObject | undefined): PolicyRule[] {
  return (role?.rules ?? []).flatMap(({ apiGroups = [], resources, verbs = [], resourceNames }) =>
    resources ? [{ apiGroups, resources, verbs, resourceNames }] : [],
  );
}
