// Libraries that write objects for an operator. Their code is out of sight, so they are known by their names.
import type { LibraryCall } from '../evaluator/machine';
import { isStruct, optionsOf, present, type Value } from '../evaluator/values';
import { calleeName } from './edits';
import type { Runtime } from './runtime';

const OPENSTACK = /^github\.com\/openstack-k8s-operators\/lib-common\/modules\/common\/\w+\.(\w+)$/;
const rbacKinds = ['core/v1.ServiceAccount', 'rbac/v1.Role', 'rbac/v1.RoleBinding'];
const creating =
  /(?:^|\.)(?:(?:Create|Ensure|Reconcile|Apply|Upsert)(?:Or[A-Z]\w+|If[A-Z]\w+|Resource|Object)?)$/;

/** Undefined unless the result is needed to follow the library further. */
export function callHelper(runtime: Runtime, call: LibraryCall): Value | undefined {
  if (!runtime.acting) return undefined;
  noteCreate(runtime, call);
  return callOpenStack(runtime, call);
}

/** Such as `resources.CreateOrUpdate(ctx, client, object)`. Whether it updates or patches is not known. */
function noteCreate(runtime: Runtime, { name, receiver, args, node }: LibraryCall): void {
  const { kinds, uses, acting } = runtime;
  const isKnown = receiver ? /^(Create|Apply)$/.test(name) : name.startsWith('controllerutil.');
  if (isKnown || !creating.test(name) || !isStruct(args[0], 'context.Context')) return;
  const built = args.filter((arg) => {
    const [object, type] = [present(arg), kinds.of(arg)];
    return (
      object.kind === 'struct' &&
      object.node?.type === 'composite_literal' &&
      type &&
      type !== acting?.primary &&
      object.fields.has('ObjectMeta')
    );
  });
  const client = args.find((arg) => runtime.clients.managerOf(arg));
  if (built.length === 1)
    uses.perhaps(() =>
      uses.request({ action: 'write', verb: 'create', by: calleeName(node).text }, node, client, built[0]!),
    );
}

/** OpenStack's lib-common wraps an object, as `service.NewService(object, …)`, and makes it the primary's. */
function callOpenStack(runtime: Runtime, call: LibraryCall): Value | undefined {
  const { m, kinds } = runtime;
  const [, member] = OPENSTACK.exec(call.name) ?? [];
  if (member === 'ReconcileRbac')
    for (const id of rbacKinds) createOrPatch(runtime, call, m.heap.unknown({ id: `k8s.io/api/${id}` }));
  const [given] = call.args;
  const object = member === 'NewService' ? m.heap.unknown({ id: 'k8s.io/api/core/v1.Service' }) : given;
  if (member?.startsWith('New') && given && object && kinds.of(object)?.kind === member.slice('New'.length)) {
    m.heap.forget(given);
    return { kind: 'tuple', items: [{ ...call, args: [object] }, m.heap.unknown()] };
  }
  for (const wrapper of /^(CreateOrPatch|DoJob)$/.test(call.name) && call.receiver
    ? optionsOf(call.receiver)
    : [])
    if (wrapper.kind === 'term' && OPENSTACK.test(wrapper.name) && wrapper.args?.[0])
      createOrPatch(runtime, call, wrapper.args[0]);
  return undefined;
}

function createOrPatch({ uses, owners, acting }: Runtime, { node }: LibraryCall, object: Value): void {
  const by = calleeName(node).text;
  uses.request({ action: 'read', verb: 'get', by }, node, undefined, object);
  for (const verb of ['create', 'patch'] as const)
    uses.request({ action: 'write', verb, by }, node, undefined, object);
  // Its objects have their owner from the start, so no patch changes that.
  owners.own(object, node, {
    owner: acting?.primary,
    controller: true,
    blocksDeletion: true,
    onlyCreated: true,
  });
}
