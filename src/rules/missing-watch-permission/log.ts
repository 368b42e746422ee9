import { captures } from '../../logs/text';
import { FORBIDDEN } from '../../model/server-signatures';
import { type Report, Tally } from '../engine/log/report';
import { allOf, type LogRule, type LogRuleFactory } from '../engine/log/rule';
import { statedRule } from '../engine/log/stated';

/** client-go does not read the body of a refused watch, and has words of its own for every other answer than 403. */
const unexplainedRefusals = statedRule('missing-watch-permission', {
  pattern: /ailed to watch \*?[^\s:]+: unknown \(get ([a-z0-9]+)\.?([a-z0-9.-]*)\)/,
  message: (resource, group) =>
    `The operator may not watch ${resource} (403), so its informer sees a change only when it lists again. Add to its role: {apiGroups: ["${group}"], resources: ["${resource}"], verbs: ["watch"]}.`,
});

export const log: LogRuleFactory = allOf(refusals, unexplainedRefusals);

function refusals(): LogRule {
  const tally = new Tally<string[]>();
  return {
    cue: /cannot (?:list|watch) resource/,
    read(line, record) {
      const groups = captures(FORBIDDEN.pattern, line.text);
      if (groups && ['list', 'watch'].includes(groups[1]!))
        tally.add(groups.toSpliced(1, 1).join(' '), groups, line, record);
    },
    reports: () =>
      tally.all().map((seen): Report => {
        const [user, verb, resource, group, namespace] = seen.detail;
        return {
          rule: 'missing-watch-permission',
          severity: 'error',
          seen,
          message:
            `${user} may not ${verb} ${resource} ${namespace ? `in namespace ${namespace}` : 'across the cluster'}, so no informer on them can stay current, and no direct list succeeds. ` +
            `Add to its ${namespace ? 'Role' : 'ClusterRole'}: {apiGroups: ["${group}"], resources: ["${resource}"], verbs: ["get", "list", "watch"]}.` +
            (namespace
              ? ''
              : ' If the operator is meant for some namespaces only, and this kind is namespaced, restrict its cache to them instead.'),
        };
      }),
  };
}
