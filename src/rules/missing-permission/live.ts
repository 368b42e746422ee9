import { frameworkOf } from '../../model/frameworks';
import { type Group, groupsOf } from '../../model/groups';
import { describeDuration } from '../../model/health';
import { describeFrame, ownFrame } from '../../model/operator/frames';
import { subjectOf } from '../../model/operator/topology';
import { describeRule } from '../../model/rbac';
import type { Signature } from '../../model/signature';
import { listOf } from '../../model/wording';
import type { Evidence, LiveFault, LiveRule } from '../engine/live/evidence';
import { subjectOfThrows, type Throw, throwsMatching } from '../engine/live/failures';
import { type Denial, denialsOf } from './denials';
import { indirectRefusals } from './indirect';
import { NO_FINALIZER_RIGHT } from './signatures';

export const live: LiveRule = {
  async *check(evidence) {
    const denials = await denialsOf(evidence);
    const alike = ({ permission: { verb, group, resource }, controller, user, server }: Denial): string =>
      JSON.stringify([verb, group, resource, controller?.name, user, server]);
    for (const group of groupsOf(denials, alike)) yield faultOf(evidence, group);
    for (const { signature, message } of indirectRefusals) {
      for (const group of await throwsMatching(evidence, signature.pattern))
        yield {
          severity: 'error',
          message: message + ownerRule(signature, group[0]),
          subject: subjectOfThrows(group),
        };
    }
  },
};

/** A refused write does not tell its owners, but the primary is the usual one. */
function ownerRule(signature: Signature, { controller: { type } }: Throw): string {
  if (signature !== NO_FINALIZER_RIGHT || !type?.plural) return '';
  const rule = { apiGroups: [type.group ?? ''], resources: [`${type.plural}/finalizers`], verbs: ['update'] };
  return ` For an owner of kind ${type.kind}, that is ${describeRule(rule)}.`;
}

function faultOf({ state }: Evidence, denials: Group<Denial>): LiveFault {
  const [{ permission, controller, user = 'The operator', server }] = denials;
  const { verb, group, resource } = permission;
  const namespaces = denials.flatMap((each) => each.permission.namespace ?? []);
  const everywhere = namespaces.length < denials.length;
  const nodes = new Set(denials.map(({ node }) => node));
  const subject = subjectOf(controller, undefined, nodes.size === 1 ? denials[0].node : undefined);
  const code = ownFrame(
    denials.flatMap(({ caller }) => caller ?? []),
    controller?.code,
  );
  const primaries = denials.flatMap(({ primary }) => primary ?? []);
  const failing = denials.filter(({ fails }) => fails).map(({ primary }) => primary!);
  const mayCreate = denials.some((each) => each.mayCreate) && !resource.includes('/');
  const verbs = mayCreate && verb === 'patch' ? ['create', 'patch'] : [verb];
  const marker = frameworkOf(state).words.roleMarker?.(group, resource, verbs);
  const ago = state.now - Math.max(...denials.map(({ at }) => at));

  const where = `${everywhere ? 'across the cluster' : `in ${listOf(namespaces)}`}${server ? ` at ${server}` : ''}`;
  const effect =
    failing.length > 0
      ? `So the reconcile of ${listOf(failing)} fails.`
      : `The request was last refused ${describeDuration(ago)} ago. No reconcile fails with that error, so what it should do is silently left undone.`;
  const rule = describeRule({ apiGroups: [group], resources: [resource], verbs });
  const role = everywhere ? 'a ClusterRole, bound by a ClusterRoleBinding' : 'a role that is bound there';
  const creating = verbs.length > 1 ? ' A server-side apply needs create for a new object.' : '';
  return {
    severity: failing.length > 0 ? 'error' : 'warning',
    message: `${user} may not ${verb} ${resource} ${where} (403)${code?.line ? `, which it tries in ${describeFrame(code)}` : ''}. ${effect} Add ${rule} to ${role}${marker ? `, or the marker ${marker}` : ''}.${creating}`,
    subject: {
      ...subject,
      code: code ?? subject.code,
      primaries: primaries.length > 0 ? primaries : undefined,
    },
  };
}
