import { groupsOf } from '../../model/groups';
import { informerHealth, isAheadOfServer } from '../../model/health';
import { spanOf } from '../../model/operator/refusals';
import { subjectOfSource } from '../../model/operator/topology';
import { TOO_LARGE_VERSION } from '../../model/server-signatures';
import { namesIn } from '../../model/signature';
import { listOf } from '../../model/wording';
import type { Source } from '../../protocol/state';
import type { Evidence, LiveFault, LiveRule } from '../engine/live/evidence';
import { errorsInARow } from '../engine/live/watch-errors';

/** client-go sends one list up to eleven times before its informer hears of the error and can start afresh. */
const LIST_ATTEMPTS = 11;
const WATCH_ATTEMPTS = 3;
const WATCH_PATIENCE_MS = 8000;

export const live: LiveRule = {
  *check(evidence) {
    yield* silentWatches(evidence);
    const looping = evidence.informers.flatMap(({ source, informer }) => {
      const last = informer.failing?.last;
      if (!last || !isAheadOfServer(last)) return [];
      const repeats = errorsInARow(
        evidence,
        source,
        informer,
        (error) =>
          isAheadOfServer(error) &&
          error.verb === last.verb &&
          error.resourceVersion === last.resourceVersion,
      );
      const stuck =
        last.verb === 'watch' && evidence.state.client?.name === 'fabric8'
          ? repeats.length > WATCH_ATTEMPTS && spanOf(repeats) >= WATCH_PATIENCE_MS
          : repeats.length > LIST_ATTEMPTS;
      return stuck ? [{ source, last }] : [];
    });
    for (const group of groupsOf(looping, ({ source, last }) => `${source.server} ${last.verb}`)) {
      const [{ source, last }] = group;
      const current = namesIn([TOO_LARGE_VERSION], last.message)?.[1];
      const others = group.filter((each) => each.source.type.kind !== source.type.kind);
      const { client } = evidence.state;
      const upgrade =
        client?.name === 'client-go'
          ? `, and upgrade client-go${client.version ? ` from ${client.version}` : ''} to v0.27 or later, which lists afresh`
          : '';
      yield {
        severity: 'error',
        message: `The informer for ${source.type.kind} keeps asking to ${last.verb === 'watch' ? 'watch from' : 'list at'} resourceVersion ${last.resourceVersion ?? '(unknown)'}, which is ahead of the API server${current ? ` (at ${current})` : ''}. Its cache is frozen until the server passes that version.${alike(others)} Restart the operator${upgrade}.`,
        subject: subjectOfSource(evidence.state, source),
      };
    }
  },
};

/** Each informer waits at a version of its own. */
function alike(others: { source: Source }[]): string {
  const kinds = listOf(others.map(({ source }) => source.type.kind));
  return kinds && ` The same holds for ${kinds}.`;
}

/** The server accepts a watch from a version that it has not reached, and sends nothing until it has. */
function* silentWatches(evidence: Evidence): Iterable<LiveFault> {
  const waiting = evidence.state.sources.flatMap((source) => {
    const ahead = evidence.survey?.of(source)?.ahead;
    const waits = source.informers.some(
      (informer) =>
        informerHealth(informer, evidence.state.now).level === 'healthy' &&
        informer.resourceVersion === ahead?.version,
    );
    return ahead && waits ? [{ source, ...ahead }] : [];
  });
  if (!waiting[0]) return;
  const { source, version, serverVersion } = waiting[0];
  const others = waiting.filter((each) => each.source.type.kind !== source.type.kind);
  yield {
    severity: 'error',
    message: `The watch on ${source.type.kind} waits at resourceVersion ${version}, but the API server is only at ${serverVersion}, as it is after etcd is restored from a backup. The watch reports no error and misses every change until then.${alike(others)} Restart the operator.`,
    subject: subjectOfSource(evidence.state, source),
  };
}
