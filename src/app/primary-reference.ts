import * as z from 'zod';
import { controllerFor, parseReference, resolveKey } from '../explain/references';
import { keyOf } from '../model/keys';
import { namesType } from '../model/kinds';
import { primarySourceOf } from '../model/operator/topology';
import type { Controller, State } from '../protocol/state';
import type { Operator } from './operator';
import { spellKind } from './sources';

export const PrimaryRequest = z.object({
  primary: z.string().describe('Kind/name or Kind/namespace/name.'),
  namespace: z.string().optional().describe('For a primary that names none.'),
  controller: z.string().optional().describe("When several reconcile the primary's kind."),
});
export type PrimaryRequest = z.infer<typeof PrimaryRequest>;

/** The controller and the key that the user's words mean. */
export async function findPrimary(
  operator: Operator,
  state: State,
  request: PrimaryRequest,
): Promise<{ controller: Controller; key: string }> {
  const parsed = parseReference(request.primary);
  const reference = { ...parsed, namespace: parsed.namespace ?? request.namespace };
  const controller = controllerFor(
    state,
    await spellKind(operator, state, reference.kind),
    request.controller,
  );
  const source = primarySourceOf(state, controller);
  const noCluster = { reason: 'Only the cache is asked.' };
  return {
    controller,
    key: source ? await resolveKey(operator.reader, noCluster, source, reference) : keyOf(reference),
  };
}

/** Those of this name, or of this kind of primary. Without a word, all. */
export function controllersNamed(state: State, word: string | undefined): Controller[] {
  const chosen = state.controllers.filter(
    ({ name, type }) => word === undefined || word === name || (type && namesType(word, type)),
  );
  if (word === undefined || chosen.length > 0) return chosen;
  const all = state.controllers.map(({ name, type }) => (type ? `${name} (${type.kind})` : name));
  throw new Error(
    `No controller is named ${word} or reconciles it. The operator has: ${all.join(', ') || 'none'}.`,
  );
}
