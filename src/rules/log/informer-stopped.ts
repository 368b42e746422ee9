import type { LogRecord } from '../../logs/records';
import { capture } from '../../logs/text';
import { type Report, Tally } from './report';
import type { LogRule } from './rule';

const STOPPED =
  /failed for (\S+), will stop|Fatal error in informer: (\S+)\. Stopping|Informer startup error\. [^.]+\. Informer: (\S+)|failed to wait for (\S+) caches to sync/;
const SHUTDOWN = /InterruptedException|RejectedExecutionException|CancellationException|context canceled/;

export function informerStopped(): LogRule {
  const tally = new Tally<{ what: string; cause?: string; forbidden: boolean }>();
  return {
    cue: /, will stop|Fatal error in informer|Informer startup error|caches to sync/,
    read(line, record) {
      const name = capture(STOPPED, line.text)?.replace(/:$/, '');
      if (!name || record.lines.some(({ text }) => SHUTDOWN.test(text))) return;
      const what = line.text.includes('caches to sync')
        ? `An informer of controller ${name}`
        : `The informer on ${name}`;
      const forbidden = record.lines.some(({ text }) => text.includes(' is forbidden: '));
      tally.add(name, { what, cause: rootCause(record), forbidden }, line, record);
    },
    reports: () =>
      tally.all().map((seen): Report => {
        const { what, cause, forbidden } = seen.detail;
        return {
          rule: 'informer-stopped',
          severity: 'error',
          seen,
          causedBy: forbidden ? 'missing-watch-permission' : undefined,
          message: `${what} stopped or never synced${cause ? ` (${cause})` : ''}. The operator exits, or runs on without seeing that kind. ${advice(cause ?? '', forbidden)}`,
        };
      }),
  };
}

function rootCause({ lines }: LogRecord): string | undefined {
  const pattern = /(?:^|[\s.])([A-Z]\w{0,80}Exception(?:: .{1,200}?(?=\. Received status|$)|: .{200}|$))/;
  return lines.map(({ text }) => capture(pattern, text.trimEnd())).findLast(Boolean);
}

function advice(cause: string, forbidden: boolean): string {
  if (forbidden) return 'Grant the operator list and watch on it.';
  if (/deserialize|Unrecognized field|Cannot construct|Mismatched|InvalidFormat/.test(cause))
    return 'An object in the cluster does not fit its Java class: correct that object or the class, and tighten the CRD schema.';
  return 'Check that the API server is reachable, that the CRD is installed, and that the operator may list and watch the kind.';
}
