import type { MapperTarget } from '../../../model/wiring';
import type { Machine } from '../evaluator/machine';
import { knownField } from '../evaluator/members';
import { isZero, textOf, type Value } from '../evaluator/values';
import type { Syntax } from '../project/syntax';
import { addElement } from './edits';

/**
 * Undefined for a request that is not built in sight. `copied` holds the namespace of the object that is mapped, and
 * `mapped` names the variable that holds a namespaced one.
 */
export function describeRequest(
  m: Machine,
  request: Value,
  copied: Value[],
  mapped?: { variable: string; in: Syntax },
): MapperTarget | undefined {
  const key = knownField(m, request, 'NamespacedName');
  const [name, namespace] = ['Name', 'Namespace'].map((field) => knownField(m, key, field));
  if (key?.kind !== 'struct' || !key.node || !name || !namespace || isZero(name)) return undefined;
  const { node } = key;
  const fixable =
    mapped !== undefined &&
    node.enclosing('func_literal', 'function_declaration', 'method_declaration') === mapped.in &&
    !/Namespace:/.test(node.text);
  const edit = fixable ? addElement(node, `Namespace: ${mapped.variable}.GetNamespace()`) : undefined;
  return {
    namespace: textOf(namespace) === '' ? 'absent' : copied.includes(namespace) ? 'copied' : 'unknown',
    location: node.location,
    fixes: edit && {
      namespaced: { title: `Give the request the namespace of ${mapped!.variable}`, edits: [edit] },
    },
  };
}
