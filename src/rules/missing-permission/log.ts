import { FORBIDDEN } from '../../model/server-signatures';
import type { LogRuleFactory } from '../engine/log/rule';
import { statedRule } from '../engine/log/stated';
import { indirectRefusals } from './indirect';

export const log: LogRuleFactory = statedRule(
  'missing-permission',
  {
    pattern: FORBIDDEN.pattern,
    message: (user, verb, resource, group, namespace) =>
      verb === 'list' || verb === 'watch'
        ? undefined
        : `${user} may not ${verb} ${resource} ${namespace ? `in namespace ${namespace}` : 'across the cluster'} (403). Add to its ${namespace ? 'Role or ClusterRole' : 'ClusterRole'}: {apiGroups: ["${group}"], resources: ["${resource}"], verbs: ["${verb}"]}. If it has that rule, check its binding.`,
  },
  ...indirectRefusals.map(({ signature: { pattern }, message }) => ({ pattern, message: () => message })),
);
