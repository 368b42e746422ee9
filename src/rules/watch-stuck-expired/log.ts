import { QUIET_LEVEL } from '../../logs/errors';
import type { LogLine, LogRecord } from '../../logs/records';
import { passesThrough } from '../../logs/stack';
import { capture } from '../../logs/text';
import { type Report, type Sightings, Tally } from '../engine/log/report';
import type { LogRule } from '../engine/log/rule';

const rule = 'watch-stuck-expired';
/** Several informers can expire at one version together, and each then relists. A loop goes on for longer. */
const LOOP = { count: 5, spanMs: 60_000 };
const FROZEN =
  'Its cache is frozen, and changes to that kind trigger no reconcile until the operator restarts.';

export function log(): LogRule {
  const misread = new Tally<string | undefined>();
  const repeated = new Tally<string>();
  const ended = new Tally<undefined>();
  return {
    cue: /too old resource version|error which is not a status|Reflector|http gone|will try to reconnect/,
    read(line, record) {
      const version = capture(/too old resource version: (\d+)/, line.text);
      if (line.text.includes('error which is not a status')) {
        if (version || /"code": ?410\b/.test(line.text)) misread.add('', version, line, record);
      } else if (version && !/reflector|ended with/.test(line.text)) {
        // client-go is left out above: it always relists after a 410.
        repeated.add(`${record.origin} ${version}`, version, line, record);
        if (endsPlainWatch(line, record)) ended.add('', undefined, line, record);
      }
    },
    reports: () => [
      ...misread.all().map((seen): Report => ({
        rule,
        severity: 'error',
        seen,
        message:
          `A watch got "410 Gone"${seen.detail ? ` for resourceVersion ${seen.detail}` : ''}, but fabric8 did not decode the answer as a Status, so it retries that version instead of relisting. ${FROZEN} ` +
          'The likely cause is a fat jar that kept only one META-INF/services/io.fabric8.kubernetes.api.model.KubernetesResource; a second copy of Status on the class path does the same. ' +
          'To settle it, look for io.fabric8.kubernetes.api.model.Status in that file of your jar. If it is missing, merge service files (ServicesResourceTransformer, or mergeServiceFiles() in Gradle).',
      })),
      ...ended
        .all()
        .filter(() => !repeated.all().some(isLoop))
        .map((seen): Report => ({
          rule,
          severity: 'warning',
          seen,
          message:
            'A plain watch was closed with "410 Gone". fabric8 does not open it again, so unless its onClose lists and watches anew, the operator sees no further change to that kind. Use an informer, which does.',
        })),
      ...repeated
        .all()
        .filter(isLoop)
        .map((seen): Report => ({
          rule,
          severity: 'warning',
          seen,
          message: `A watch keeps asking for resourceVersion ${seen.detail}, which the API server no longer has. ${FROZEN} It is likely a hand-made watch that reconnects without listing again: use an informer. Attach to the operator to see which source it is.`,
        })),
    ],
  };
}

function isLoop({ count, spanMs }: Sightings<unknown>): boolean {
  return count >= LOOP.count && spanMs >= LOOP.spanMs;
}

/** An informer logs the same exception, and then lists again. */
function endsPlainWatch({ text }: LogLine, record: LogRecord): boolean {
  const recovers = /Reflector|http gone|will try to reconnect/;
  return (
    /WatcherException|KubernetesClientException/.test(text) &&
    !QUIET_LEVEL.test(record.lines[0]!.text) &&
    !record.lines.some((line) => recovers.test(line.text)) &&
    !passesThrough(record, recovers)
  );
}
