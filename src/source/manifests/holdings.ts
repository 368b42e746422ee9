// Which service account holds which role, among manifests that are applied together.
import * as path from 'node:path';
import type { Grant } from '../../model/wiring';
import { BUILT_IN_ROLES } from './built-in-roles';
import type { Declarations, DeclaredRole } from './roles';
import { isTemplated } from './template';

export interface Holding {
  /** Absent for a role that is bound but not declared. */
  role?: DeclaredRole;
  grants: Grant[];
  /** Empty when no binding names the role. */
  accounts: string[];
  /** Why there may be more rules than could be read, as a clause. */
  open?: string;
}

/** The roles that an operator may hold. One for users, which no service account is bound to, is left out. */
export function holdingsOf(files: readonly Declarations[], elsewhere: readonly DeclaredRole[]): Holding[] {
  const roles = files.flatMap((each) => each.roles);
  const bindings = files.flatMap((each) => each.bindings);
  const loose = files.flatMap((each) => each.loose);
  const holding = (role: DeclaredRole, accounts: string[]): Holding => {
    const parts = roles.filter(({ labels }) => role.aggregates.some((label) => labels.includes(label)));
    const grants = [role, ...parts].flatMap((each) => each.grants);
    const unread = grants.length === 0 && (role.extended ? loose.length === 0 : role.aggregates.length > 0);
    const open = role.broken
      ? `${path.basename(role.broken.file)} cannot be read as YAML at line ${role.broken.range.start.line + 1}`
      : unread
        ? `the rules of a role in ${path.basename(role.file)} come from elsewhere`
        : undefined;
    return { role, accounts, grants: role.extended ? [...grants, ...loose] : grants, open };
  };
  const named = (among: readonly DeclaredRole[], names: string[]): DeclaredRole[] => {
    const exact = among.filter((role) => role.names.some((name) => names.includes(name)));
    if (exact.length > 0) return exact;
    return among.filter((role) => role.names.some((name) => names.some((other) => isPrefixed(name, other))));
  };
  const resolved = bindings.map((binding) => {
    const builtIn = binding.roles.flatMap((name) => BUILT_IN_ROLES.get(name) ?? []);
    const isStock = builtIn.length > 0 || binding.roles.some((name) => /^(edit|admin)$/.test(name));
    return { ...binding, builtIn, isStock, found: isStock ? [] : named(roles, binding.roles) };
  });
  const bound = new Set(resolved.flatMap(({ found }) => found));
  const unbound = roles.filter((role) => !bound.has(role) && !isForUsers(role));
  return [
    ...resolved.flatMap(({ roles: names, accounts, builtIn, isStock, found }): Holding[] => {
      if (accounts.length === 0 || names.some((name) => name.startsWith('system:openshift:scc:'))) return [];
      const called = names.some(isTemplated) ? 'a role' : `the role ${JSON.stringify(names[0] ?? '')}`;
      const open = `the operator is bound to ${called}, which the project does not define`;
      // Other software adds its kinds to the roles for users.
      if (isStock)
        return [
          {
            accounts,
            grants: builtIn,
            open: builtIn.length === 0 ? open : undefined,
          },
        ];
      // A template or a patch may give a role the name that is bound.
      const candidates = [found, names.some(isTemplated) ? [] : named(elsewhere, names), unbound];
      const held = candidates.find((each) => each.length > 0) ?? [];
      return held.length > 0 ? held.map((role) => holding(role, accounts)) : [{ accounts, grants: [], open }];
    }),
    ...unbound.map((role) => holding(role, role.account === undefined ? [] : [role.account])),
  ];
}

export function isHeldBy({ accounts }: Holding, names: readonly string[]): boolean {
  return accounts.some((account) =>
    names.some((name) => account === '*' || name === '*' || account === name || isPrefixed(account, name)),
  );
}

/** Kustomize puts a prefix before the names of its own objects, and an overlay may spell it out. */
function isPrefixed(a: string, b: string): boolean {
  return !isTemplated(a + b) && (a.endsWith(`-${b}`) || b.endsWith(`-${a}`));
}

function isForUsers({ names, labels, file, account }: DeclaredRole): boolean {
  const look = /(^|[-_:.])(editor|viewer|admin|edit|view|reader|user)s?([-_]?(cluster)?[-_]?role)?$/i;
  return (
    account === undefined &&
    (labels.some((label) => label.includes('/aggregate-to-')) ||
      [...names, path.parse(file).name].some((name) => look.test(name)))
  );
}
