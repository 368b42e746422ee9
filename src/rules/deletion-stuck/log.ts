import { primaryOf } from '../../logs/josdk';
import { BoundedMap } from '../../model/bounded-map';
import { passesThrough } from '../../logs/stack';
import { listNames, type Report, Tally } from '../engine/log/report';
import { EXHAUSTED } from '../retries-exhausted/log';
import type { LogRule } from '../engine/log/rule';

/** A cleanup that succeeds on a retry logs nothing, so only one that ran out of retries is known to be stuck. */
export function log(): LogRule {
  const failingCleanups = new BoundedMap<true>(1000);
  const tally = new Tally<undefined>();
  return {
    cue: new RegExp(`rror during event processing|${EXHAUSTED.source}`),
    read(line, record) {
      const primary = primaryOf(record);
      if (!primary) return;
      if (EXHAUSTED.test(line.text)) {
        if (failingCleanups.has(primary)) tally.add('', undefined, line, record);
      } else if (passesThrough(record, /ReconciliationDispatcher\.handleCleanup\(/)) {
        failingCleanups.set(primary, true);
      } else {
        failingCleanups.delete(primary);
      }
    },
    reports: () =>
      tally.all().map((seen): Report => ({
        rule: 'deletion-stuck',
        severity: 'warning',
        seen,
        message: `Cleanup of ${listNames(seen.primaries)} failed on every retry. The finalizer stays, so the object is not deleted. Fix the error logged before this line and restart the operator.`,
      })),
  };
}
