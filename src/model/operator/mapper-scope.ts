// Is the mapper's scope wrong?
import type { Owner } from '../../protocol/common';
import type { Controller, Mapper } from '../../protocol/state';
import { parseKey } from '../keys';
import { isOwnedBy, kindOf } from './topology';

/** Whether no object of this scope can have the key. False when the scope is unknown. */
export function hasWrongScope(key: string, type: { namespaced?: boolean } | undefined): boolean {
  return type?.namespaced !== undefined && key.includes('/') !== type.namespaced;
}

export interface Mapping {
  controller: Controller;
  mapper?: Mapper;
  /** Of the object that was mapped. */
  owners?: Owner[];
  /** The key that the mapper gave. */
  named: string;
  /** A primary that exists. */
  meant: string;
}

/**
 * Whether the mapper meant this primary and gave its key in the wrong scope. Some mappers ignore the owner's kind,
 * and so also see the children of another kind's namesake.
 */
export function isMisfiled({ controller, mapper, owners, named, meant }: Mapping): boolean {
  const { name } = parseKey(named);
  if (!hasWrongScope(named, controller.type) || name !== parseKey(meant).name) return false;
  if (isOwnedBy(owners, controller, meant)) return true;
  return mapper?.kind !== 'owner' && !owners?.some((owner) => owner.name === name);
}

/** As in `"north" with no namespace, but Shop is namespaced, so that primary cannot exist`. */
export function describeMisfiled(controller: Controller, named: string): string {
  const { name, namespace } = parseKey(named);
  const mismatch = namespace
    ? `"${name} in namespace ${namespace}", but ${kindOf(controller)} is cluster-scoped`
    : `"${name}" with no namespace, but ${kindOf(controller)} is namespaced`;
  return `${mismatch}, so that primary cannot exist`;
}
