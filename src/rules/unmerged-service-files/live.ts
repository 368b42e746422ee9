import { misreadsStatus } from '../../model/health';
import { subjectOf } from '../../model/operator/topology';
import type { LiveRule } from '../engine/live/evidence';

export const MERGE_ADVICE =
  'Merge the META-INF/services files when you build the jar: ServicesResourceTransformer in Maven Shade, or mergeServiceFiles() in Gradle Shadow.';

export const live: LiveRule = {
  *check({ state }) {
    const payloads = state.sources.flatMap(({ informers }) =>
      informers.map(({ failing }) => failing?.last.payloadType),
    );
    if (![state.client?.statusType, ...payloads].some(misreadsStatus)) return;
    yield {
      severity: 'warning',
      message: `The Kubernetes client does not know the kind Status, and reads it as a GenericKubernetesResource. It cannot recognise an expired watch (410), so each cache freezes for good the first time that its watch expires. ${MERGE_ADVICE}`,
      subject: { ...subjectOf(state.controllers[0]), part: 'build' },
    };
  },
};
