import type { GoModuleWiring, Owning } from '../../../model/wiring-go';
import type { Fault } from './common';

export function* illegalOwnerReference({ ownings }: GoModuleWiring): Iterable<Fault> {
  for (const owning of ownings) {
    // An owner that has no namespace passes for a cluster-scoped one.
    if (owning.owner?.scope !== 'namespaced' || owning.ownerNamespace === '' || owning.guarded) continue;
    const fault = faultOf(owning, owning.owner.kind, owning.child?.kind ?? 'object');
    if (fault)
      yield { severity: 'error', location: owning.location, subject: { kind: owning.child?.kind }, ...fault };
  }
}

function faultOf(owning: Owning, owner: string, child: string): Pick<Fault, 'message' | 'fixes'> | undefined {
  const { childNamespace, ownerNamespace, copyNamespace } = owning;
  const fails = (text: string) => `so ${owning.function} will fail with "${text}".`;
  const unscoped = fails('cluster-scoped resource must not have a namespace-scoped owner');
  if (owning.child?.scope === 'cluster') {
    // The call compares namespaces alone, so it lets one through that the API server then drops.
    const effect =
      childNamespace === '' ? unscoped : 'so the garbage collector will never follow this reference.';
    return {
      message: `${child} is cluster-scoped and its owner ${owner} is namespaced, ${effect} Track it with a label, and delete it in a finalizer.`,
    };
  }
  if (childNamespace === '') {
    return {
      message: `The ${child} has no namespace yet and its owner ${owner} has one, ${unscoped} Set the namespace first.`,
      fixes: copyNamespace && [copyNamespace],
    };
  }
  if (childNamespace === undefined || ownerNamespace === undefined || childNamespace === ownerNamespace)
    return undefined;
  return {
    message:
      `The ${child} is in the namespace "${childNamespace}" and its owner ${owner} is in "${ownerNamespace}", ` +
      `${fails('cross-namespace owner references are disallowed')} Put both in one namespace, or track it with a label.`,
  };
}
