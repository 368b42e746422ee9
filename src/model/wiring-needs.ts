// The permissions that an operator's uses of kinds call for.
import { grants } from './rbac';
import type { KindUse } from './wiring-kinds';
import type { Grant } from './wiring-permissions';
import type { ResourceClass } from './wiring-sources';

/** One verb on one resource, for one use. */
export interface Need {
  type: ResourceClass;
  subresource?: string;
  verb: string;
  /** `admission`: only a cluster that enforces the permissions of owner references asks for it. */
  cause: 'informer' | 'request' | 'admission';
  use: KindUse;
  /** Absent for a use outside any controller. */
  controller?: { name: string; primary?: ResourceClass };
  /** It is not certain that the request is ever made. */
  doubtful?: boolean;
}

type Asked = Pick<Need, 'type' | 'subresource' | 'verb'>;

/** Of the uses of one controller, or of those outside any. */
export function needsOf(uses: readonly KindUse[]): Need[] {
  const own = uses.filter(({ foreign }) => !foreign);
  return own.flatMap((use): Need[] => {
    const need = (cause: Need['cause'], verb: string, more?: Partial<Need>): Need => ({
      type: use.type,
      subresource: 'subresource' in use ? use.subresource : undefined,
      verb,
      cause,
      use,
      doubtful: use.conditional,
      ...more,
    });
    const informer = [need('informer', 'list'), need('informer', 'watch')];
    switch (use.action) {
      case 'watch':
        return informer;
      case 'read':
        if (use.from === 'source') return [];
        if (use.from === 'cache' && !use.subresource) return informer;
        return [need('request', use.verb)];
      case 'write': {
        if (use.verb !== 'apply') return [need('request', use.verb)];
        const exists = use.subresource !== undefined || isPrimary(own, use.type);
        return [need('request', 'patch'), ...(exists ? [] : [need('request', 'create', { doubtful: true })])];
      }
      case 'own':
        return use.blocksDeletion && use.owner
          ? [need('admission', 'update', { type: use.owner, subresource: 'finalizers' })]
          : [];
    }
  });
}

function isPrimary(uses: readonly KindUse[], { id }: ResourceClass): boolean {
  return uses.some((use) => use.action === 'watch' && use.as === 'primary' && use.type.id === id);
}

export function pluralOf({ kind, plural }: Pick<ResourceClass, 'kind' | 'plural'>): string {
  const singular = kind.toLowerCase();
  if (plural) return plural;
  if (singular === 'endpoints') return singular;
  if (/[^aeiou]y$/.test(singular)) return `${singular.slice(0, -1)}ies`;
  return /(s|x|ch|sh)$/.test(singular) ? `${singular}es` : `${singular}s`;
}

/** As a rule names it: `widgets`, or `widgets/status`. */
export function resourceOf({ type, subresource }: Omit<Asked, 'verb'>): string {
  return subresource ? `${pluralOf(type)}/${subresource}` : pluralOf(type);
}

/** A kind that Kubernetes itself does not serve. */
export function isCustom({ group, location }: ResourceClass): boolean {
  return group === undefined || location !== undefined || !/^\w*$|^\w+(\.\w+)?\.k8s\.io$/.test(group);
}

/**
 * Whether the rule may allow it. The source seldom says which objects or namespaces are meant, so names are not
 * compared, and a kind of unknown group is taken to be in the rule's.
 */
export function permits(grant: Grant, asked: Asked): boolean {
  const { type, verb } = asked;
  // A Role reaches the Namespace that it is in, and no other cluster-scoped object.
  if (grant.reach && type.scope === 'cluster' && type.kind !== 'Namespace') return false;
  const group = type.group ?? grant.apiGroups[0] ?? '';
  return grants([{ ...grant, resourceNames: [] }], { verb, group, resource: resourceOf(asked) });
}

/** Whether some rule allows the need. A read that may be served by a cache is met by an informer's verbs too. */
export function isMet(rules: readonly Grant[], need: Need): boolean {
  const has = (verb: string): boolean => rules.some((grant) => permits(grant, { ...need, verb }));
  const mayBeCached = need.use.action === 'read' && need.use.from === undefined && !need.subresource;
  return has(need.verb) || (mayBeCached && has('list') && has('watch'));
}
