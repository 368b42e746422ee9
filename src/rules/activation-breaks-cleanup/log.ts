import satisfies from 'semver/functions/satisfies';
import type { LogLine } from '../../logs/records';
import { dependentIn, passesThrough, simpleName } from '../../logs/stack';
import { capture } from '../../logs/text';
import { listNames, type Report, Tally } from '../engine/log/report';
import type { LogContext, LogRule } from '../engine/log/rule';
import { NO_SOURCE } from '../missing-event-source/signatures';

/** The class whose event source a dependent missed while the cleanup of a workflow was deleting it. */
export function missedInCleanup(line: LogLine, { josdkVersion }: LogContext): string | undefined {
  if (josdkVersion && !satisfies(josdkVersion, '4.6.0 - 4.7.0')) return undefined;
  if (
    !passesThrough(line, /WorkflowCleanupExecutor/) ||
    !passesThrough(line, /DependentResource\w*\.delete\(/)
  )
    return undefined;
  return capture(NO_SOURCE.pattern, line.text);
}

export function log(context: LogContext): LogRule {
  const tally = new Tally<{ kind: string; dependent?: string }>();
  return {
    cue: /no event source found for class/,
    read(line, record) {
      const type = missedInCleanup(line, context);
      if (type) tally.add(type, { kind: simpleName(type), dependent: dependentIn(line) }, line, record);
    },
    reports: () =>
      tally.all().map((seen): Report => {
        const { kind, dependent } = seen.detail;
        const name = dependent ? simpleName(dependent) : `the ${kind} dependent`;
        return {
          rule: 'activation-breaks-cleanup',
          severity: 'warning',
          seen,
          kind,
          message:
            `Cleanup of ${listNames(seen.primaries) || 'a primary'} failed because ${name} has no event source for ${kind}. The finalizer stays, so the deletion never ends. ` +
            'The likely cause is an activation condition on that dependent: JOSDK 4.6.0 to 4.7.0 registers its event source in a reconcile only, so a cleanup after a restart finds none. ' +
            'If it has one, upgrade to JOSDK 4.7.1 or later. If not, its event source is never registered.',
        };
      }),
  };
}
