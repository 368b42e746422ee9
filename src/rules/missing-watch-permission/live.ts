import { chainOf } from '../../model/failure';
import type { LiveRule } from '../engine/live/evidence';
import { groupsOf } from '../engine/live/groups';
import { currentRefusal, isRefusedForGood } from '../engine/live/watch-errors';
import { isGo, listOf, subjectOfSource } from '../engine/live/wording';

export const live: LiveRule = {
  *check(evidence) {
    const refused = evidence.informers.flatMap(({ source, informer }) => {
      const fatal = chainOf(informer.stoppedBy).find(({ code }) => code === 403);
      const last = currentRefusal(informer);
      if (!fatal && !(last?.code === 403 && isRefusedForGood(evidence, source, informer))) return [];
      const message = last?.message ?? fatal?.message ?? '';
      const verb = last?.verb === 'watch' || message.includes('cannot watch') ? 'watch' : 'list';
      return [{ source, informer, message, verb }];
    });
    for (const group of groupsOf(refused, ({ source: { type } }) => `${type.kind}.${type.group}`)) {
      const [{ source, message, verb }] = group;
      const {
        kind,
        group: apiGroup = '',
        plural = /resource "([^"]+)"/.exec(message)?.[1] ?? kind,
      } = source.type;
      const user = /User "([^"]+)"/.exec(message)?.[1] ?? 'The operator';
      const namespaces = group.flatMap(({ informer }) => informer.namespace ?? []);
      const everywhere = namespaces.length < group.length;
      const role = everywhere
        ? 'a ClusterRole, bound by a ClusterRoleBinding'
        : 'a Role there, bound by a RoleBinding';
      const marker = isGo(evidence.state)
        ? `, or the marker +kubebuilder:rbac:groups=${apiGroup || '""'},resources=${plural},verbs=get;list;watch`
        : '';
      yield {
        severity: 'error',
        message: `${user} may not ${verb} ${plural} ${everywhere ? 'across the cluster' : `in ${listOf(namespaces)}`} (403), so the ${kind} cache ${verb === 'list' ? 'cannot be filled' : 'gets no changes'}. Add { apiGroups: ["${apiGroup}"], resources: ["${plural}"], verbs: ["get", "list", "watch"] } to ${role}${marker}.`,
        subject: subjectOfSource(evidence.state, source),
      };
    }
  },
};
