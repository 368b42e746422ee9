import { groupsOf } from '../../model/groups';
import { misreadsStatus } from '../../model/health';
import { subjectOfSource } from '../../model/operator/topology';
import { listOf } from '../../model/wording';
import type { LiveRule } from '../engine/live/evidence';
import { errorsInARow } from '../engine/live/watch-errors';
import { MERGE_ADVICE } from '../unmerged-service-files/live';

/** A healthy client can see two: one on its watch, and one on the list that it first tries at the same version. */
const REPEATS = 3;

export const live: LiveRule = {
  *check(evidence) {
    const stuck = evidence.informers.flatMap(({ source, informer }) => {
      const last = informer.failing?.last;
      if (last?.code !== 410) return [];
      const misread = misreadsStatus(last.payloadType ?? evidence.state.client?.statusType);
      const repeats = errorsInARow(
        evidence,
        source,
        informer,
        (error) => error.code === 410 && error.resourceVersion === last.resourceVersion,
      );
      if (misread || repeats.length >= REPEATS) {
        return [{ source, misread, version: last.resourceVersion ?? informer.resourceVersion }];
      }
      evidence.unsettled = true;
      return [];
    });
    for (const group of groupsOf(stuck, ({ source, misread }) => `${source.server} ${misread}`)) {
      const [{ source, misread, version }] = group;
      const kinds = listOf(group.map((each) => each.source.type.kind));
      const cause = misread
        ? `The client reads the server's Status as a GenericKubernetesResource, so it misses the 410. ${MERGE_ADVICE} A restart helps only until the next 410.`
        : 'The client does not take the Status for a generic resource, so the jar is not the cause. Restart the operator, and upgrade its Kubernetes client.';
      yield {
        severity: 'error',
        message: `The watch on ${kinds} asks again and again for ${version && group.every((each) => each.version === version) ? `resourceVersion ${version}` : 'a resourceVersion'}, which has expired (410), and never lists again. Its cache is frozen: the operator sees no change. ${cause}`,
        subject: subjectOfSource(evidence.state, source),
        causedBy: misread ? 'unmerged-service-files' : undefined,
      };
    }
  },
};
