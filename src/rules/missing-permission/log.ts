import { FORBIDDEN } from '../../model/server-signatures';
import type { LogRuleFactory } from '../engine/log/rule';
import { statedRule } from '../engine/log/stated';
import { ESCALATION, NO_DELETE_RIGHT, NO_FINALIZER_RIGHT } from './signatures';

export const log: LogRuleFactory = statedRule(
  'missing-permission',
  {
    pattern: FORBIDDEN.pattern,
    message: (user, verb, resource, group, namespace) =>
      verb === 'list' || verb === 'watch'
        ? undefined
        : `${user} may not ${verb} ${resource} ${namespace ? `in namespace ${namespace}` : 'across the cluster'} (403). Add to its ${namespace ? 'Role or ClusterRole' : 'ClusterRole'}: {apiGroups: ["${group}"], resources: ["${resource}"], verbs: ["${verb}"]}. If it has that rule, check its binding.`,
  },
  {
    pattern: NO_FINALIZER_RIGHT.pattern,
    message: () =>
      "The cluster refuses an owner reference that blocks the owner's deletion, because the operator may not update the owner's finalizers (403). Grant it update on the finalizers subresource of the owner's kind.",
  },
  {
    pattern: NO_DELETE_RIGHT.pattern,
    message: () =>
      'The cluster refuses a change of owner references, because the operator may not delete that object (403). Grant it delete on that kind.',
  },
  {
    pattern: ESCALATION.pattern,
    message: () =>
      'The operator writes a role or a binding with rights that it does not hold itself (403). Grant it the rules that the error lists, or the verbs escalate and bind.',
  },
);
