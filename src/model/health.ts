import type { WatchEntry } from '../protocol/history';
import type { Informer, Source, WatchError } from '../protocol/state';
import type { RuleId } from './finding';
import { forbiddenOf, hasReconnected } from './operator/refusals';
import { TOO_LARGE_VERSION } from './server-signatures';

/** From best to worst. `retrying` may pass by itself; `broken` will not. */
const levels = ['healthy', 'unknown', 'starting', 'retrying', 'broken'] as const;
export type HealthLevel = (typeof levels)[number];

/** Our own verdict on a watch: the frameworks report a watch that loops as healthy. */
export interface Health {
  level: HealthLevel;
  /** A few words of plain text, such as `watch stuck on an expired version`. */
  summary: string;
  /** The rule whose page explains it. */
  rule?: RuleId;
  /** The informer that the verdict is about. */
  informer?: Informer;
}

/** The health of the worst of a source's informers. `now` is on the operator's clock. */
export function sourceHealth(
  source: Source,
  now: number,
  historyOf: (informer: Informer) => readonly WatchEntry[] = () => [],
): Health {
  if (source.kind === 'polling' && source.polling?.healthy !== undefined) {
    return source.polling.healthy
      ? { level: 'healthy', summary: 'polling' }
      : { level: 'retrying', summary: 'the last poll failed' };
  }
  const [worst] = source.informers
    .map((informer) => informerHealth(informer, now, historyOf(informer)))
    .sort((a, b) => levels.indexOf(b.level) - levels.indexOf(a.level));
  if (!worst) {
    const waiting = source.kind === 'informer' && !source.unavailable?.length;
    return waiting
      ? { level: 'starting', summary: 'not started' }
      : { level: 'unknown', summary: 'no watch to check' };
  }
  const namespace = source.informers.length > 1 && worst.level !== 'healthy' && worst.informer?.namespace;
  return namespace ? { ...worst, summary: `${worst.summary} in ${namespace}` } : worst;
}

/** Without `history`, the informer's watch entries, a 403 after a sync is not yet known to last. */
export function informerHealth(informer: Informer, now: number, history: readonly WatchEntry[] = []): Health {
  const verdict = (level: HealthLevel, summary: string, rule?: RuleId): Health => ({
    level,
    summary,
    informer,
    ...(rule && { rule }),
  });
  const { failing, stoppedBy } = informer;
  const forbidden = forbiddenOf(informer, history, now);
  if (forbidden?.lasting)
    return verdict('broken', `forbidden to ${forbidden.verb}`, 'missing-watch-permission');
  if (stoppedBy) return verdict('broken', 'informer stopped', 'informer-stopped');
  if (failing) {
    if (failing.last.code === 410) {
      return misreadsStatus(failing.last.payloadType)
        ? verdict('broken', 'watch stuck on an expired version', 'watch-stuck-expired')
        : verdict('retrying', 'version expired, not yet listed again');
    }
    const duration = describeDuration(now - failing.since);
    if (isAheadOfServer(failing.last)) {
      return verdict('retrying', `ahead of the server for ${duration}`, 'watch-stuck-ahead');
    }
    if (!hasReconnected(informer)) {
      const code = failing.last.code ? ` (${failing.last.code})` : '';
      return verdict(
        'retrying',
        `${failing.last.verb === 'list' ? 'list' : 'watch'} failing for ${duration}${code}`,
      );
    }
  }
  if (informer.synced === false) return verdict('starting', 'not synced yet');
  if (informer.running === false) return verdict('unknown', 'not running');
  // A watch that is closed with no error is being recycled, as every healthy one is every few minutes.
  return informer.synced ? verdict('healthy', 'watching') : verdict('unknown', 'watch state unknown');
}

/** Whether a client that decodes `v1/Status` into this type cannot tell that a watch has expired. */
export function misreadsStatus(type: string | undefined): boolean {
  return type?.endsWith('GenericKubernetesResource') === true;
}

export function isAheadOfServer({ reason, message }: WatchError): boolean {
  return reason === 'ResourceVersionTooLarge' || TOO_LARGE_VERSION.pattern.test(message ?? '');
}

export function describeDuration(milliseconds: number): string {
  const seconds = Math.max(0, Math.round(milliseconds / 1000));
  if (seconds < 120) return `${seconds} s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds / 3600)} h`;
}
