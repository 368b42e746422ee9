// Kubernetes role-based access control, as the API server's authorizer reads it.
import { groupsOf } from './groups';

export interface PolicyRule {
  apiGroups: string[];
  resources: string[];
  verbs: string[];
  resourceNames?: string[];
}

export interface Role {
  kind: 'Role' | 'ClusterRole';
  namespace?: string;
  rules: PolicyRule[];
}

/** What one request needs. */
export interface Permission {
  verb: string;
  /** Empty for the core group. */
  group: string;
  /** The plural, or `plural/subresource`. */
  resource: string;
  /** Absent when it is needed at cluster scope, or in every namespace. */
  namespace?: string;
  /** Of the object. Without it, a rule with `resourceNames` does not grant the request. */
  name?: string;
}

/** The ClusterRole system:basic-user grants these to everyone. */
export const SELF_REVIEW = /^selfsubject(?:access|rules)?reviews$/;

/** The verbs of requests, in their usual order. */
export const REQUEST_VERBS = [
  'get',
  'list',
  'watch',
  'create',
  'update',
  'patch',
  'delete',
  'deletecollection',
];

/** Where the rules apply is the caller's concern: the permission's namespace is not read. */
export function grants(rules: readonly PolicyRule[], { verb, group, resource, name }: Permission): boolean {
  for (const { verbs, apiGroups, resources, resourceNames } of rules)
    if (
      has(apiGroups, group) &&
      has(verbs, verb) &&
      (has(resources, resource) || hasSubresourceOfAll(resources, resource)) &&
      (!resourceNames?.length || (name !== undefined && resourceNames.includes(name)))
    )
      return true;
  return false;
}

const has = (list: string[], item: string): boolean => list.includes('*') || list.includes(item);

function hasSubresourceOfAll(resources: string[], resource: string): boolean {
  return resources.some((each) => each.startsWith('*/') && each.slice(1) === /\/.*/s.exec(resource)?.[0]);
}

/** Each verb on each resource that the rules name, in one namespace or in all. Wildcards stay as they are. */
export function permissionsOf(rules: readonly PolicyRule[], namespace?: string): Permission[] {
  return rules.flatMap(({ apiGroups, resources, verbs }) =>
    apiGroups.flatMap((group) =>
      resources.flatMap((resource) => verbs.map((verb) => ({ verb, group, resource, namespace }))),
    ),
  );
}

/** Rules that grant these verbs on these resources and no other, whatever the object's name and namespace. */
export function leastRules(permissions: readonly Permission[]): PolicyRule[] {
  const resources = groupsOf(permissions, ({ group, resource }) => `${group} ${resource}`)
    .map((same) => ({ ...same[0], verbs: inUsualOrder(same.map(({ verb }) => verb)) }))
    .sort((a, b) => compare(a.group, b.group) || compare(a.resource, b.resource));
  return groupsOf(resources, ({ group, verbs }) => `${group} ${verbs.join()}`).map((same) => ({
    apiGroups: [same[0].group],
    resources: same.map(({ resource }) => resource),
    verbs: same[0].verbs,
  }));
}

/** A ClusterRole for what is needed everywhere, then a Role for what else each namespace needs. None is empty. */
export function leastRoles(permissions: readonly Permission[]): Role[] {
  const everywhere = leastRules(permissions.filter(({ namespace }) => namespace === undefined));
  const local = permissions.filter((each) => each.namespace !== undefined && !grants(everywhere, each));
  const roles = groupsOf(local, ({ namespace }) => namespace)
    .map((same): Role => ({ kind: 'Role', namespace: same[0].namespace, rules: leastRules(same) }))
    .sort((a, b) => compare(a.namespace!, b.namespace!));
  return everywhere.length > 0 ? [{ kind: 'ClusterRole', rules: everywhere }, ...roles] : roles;
}

/** On one line, as YAML that can be pasted under a role's `rules`. */
export function describeRule({ apiGroups, resources, verbs }: PolicyRule): string {
  const list = (items: string[]): string => `[${items.map((item) => JSON.stringify(item)).join(', ')}]`;
  return `{ apiGroups: ${list(apiGroups)}, resources: ${list(resources)}, verbs: ${list(verbs)} }`;
}

function inUsualOrder(verbs: string[]): string[] {
  const rank = (verb: string): number => REQUEST_VERBS.indexOf(verb) + 1 || REQUEST_VERBS.length + 1;
  return [...new Set(verbs)].sort((a, b) => rank(a) - rank(b) || compare(a, b));
}

function compare(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}
