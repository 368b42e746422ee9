// What is granted and not needed.
import { grants, leastRules, type Permission, permissionsOf, type PolicyRule, REQUEST_VERBS } from './rbac';

/** The rules of one role, where a binding makes them hold. */
export interface Grant {
  /** Absent when they hold everywhere. */
  namespace?: string;
  rules: PolicyRule[];
}

export interface Surplus {
  /** What no request has used. */
  rules: PolicyRule[];
  /** Those with a wildcard for the group or the resource, of which requests have used a part. */
  wildcards: PolicyRule[];
}

/** Whether some of the grant serves this need. A need in every namespace is served in part by a grant in one. */
export function serves({ namespace, rules }: Grant, need: Permission): boolean {
  // The counts of requests have no names.
  const anyName = rules.map((rule) => ({ ...rule, resourceNames: undefined }));
  return (!namespace || !need.namespace || namespace === need.namespace) && grants(anyName, need);
}

export function surplusOf({ namespace, rules }: Grant, needed: readonly Permission[]): Surplus {
  const isUsed = (granted: Permission): boolean =>
    needed.some((need) => serves({ namespace, rules: leastRules([granted]) }, need));
  const isWide = ({ group, resource }: Permission): boolean => group === '*' || resource.startsWith('*');
  const granted = permissionsOf(rules).filter(isUsedByRequests);
  const unused = granted.flatMap((each) => {
    if (!isUsed(each)) return [each];
    if (each.verb !== '*' || isWide(each)) return [];
    return REQUEST_VERBS.map((verb) => ({ ...each, verb })).filter((one) => !isUsed(one));
  });
  return {
    rules: leastRules(unused),
    wildcards: leastRules(granted.filter((each) => isWide(each) && isUsed(each))),
  };
}

/** The server asks for verbs such as bind and use, and for finalizers, while it handles another request. */
function isUsedByRequests({ verb, resource }: Permission): boolean {
  return (verb === '*' || REQUEST_VERBS.includes(verb)) && !resource.endsWith('/finalizers');
}
