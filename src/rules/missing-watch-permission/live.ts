import { frameworkOf } from '../../model/frameworks';
import { groupsOf } from '../../model/groups';
import { forbiddenOf } from '../../model/operator/refusals';
import { subjectOfSource } from '../../model/operator/topology';
import { FORBIDDEN } from '../../model/server-signatures';
import { namesIn } from '../../model/signature';
import { listOf } from '../../model/wording';
import type { LiveRule } from '../engine/live/evidence';

export const live: LiveRule = {
  *check(evidence) {
    const refused = evidence.informers.flatMap(({ source, informer }) => {
      const forbidden = forbiddenOf(
        informer,
        evidence.history.watchEntries(source.id, informer.namespace),
        evidence.state.now,
      );
      if (forbidden?.lasting === false) evidence.unsettled = true;
      if (!forbidden?.lasting) return [];
      const [user = 'The operator', , resource] = namesIn([FORBIDDEN], forbidden.message) ?? [];
      return [{ source, informer, user, resource, verb: forbidden.verb }];
    });
    for (const group of groupsOf(refused, ({ source: { type, server }, user, verb }) =>
      JSON.stringify([server, type.kind, type.group, user, verb]),
    )) {
      const [{ source, resource, user, verb }] = group;
      const { kind, group: apiGroup = '', plural = resource ?? kind } = source.type;
      const namespaces = group.flatMap(({ informer }) => informer.namespace ?? []);
      const everywhere = namespaces.length < group.length;
      const role = everywhere
        ? 'a ClusterRole, bound by a ClusterRoleBinding'
        : 'a Role there, bound by a RoleBinding';
      const marker = frameworkOf(evidence.state).words.roleMarker?.(apiGroup, plural, [
        'get',
        'list',
        'watch',
      ]);
      const cluster = source.server ? ` at ${source.server}` : '';
      yield {
        severity: 'error',
        message: `${user} may not ${verb} ${plural} ${everywhere ? 'across the cluster' : `in ${listOf(namespaces)}`}${cluster} (403), so the ${kind} cache ${verb === 'list' ? 'cannot be filled' : 'gets no changes'}. Add { apiGroups: ["${apiGroup}"], resources: ["${plural}"], verbs: ["get", "list", "watch"] } to ${role}${marker ? `, or the marker ${marker}` : ''}.`,
        subject: subjectOfSource(evidence.state, source),
      };
    }
  },
};
