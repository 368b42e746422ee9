import type { Finding } from '../../../model/finding';
import type { GoKind, GoModuleWiring } from '../../../model/wiring-go';

/** What a rule says. Its id and its kind of evidence are added for it. */
export type Fault = Omit<Finding, 'rule' | 'evidence'>;

export type GoRule = (module: GoModuleWiring) => Iterable<Fault>;

export function sameKind(a: GoKind | undefined, b: GoKind | undefined): boolean {
  return a !== undefined && a.id === b?.id;
}

/** One of the two is unknown, or they are the same. */
export function mayBeSameKind(a: GoKind | undefined, b: GoKind | undefined): boolean {
  return !a || !b || a.id === b.id;
}
