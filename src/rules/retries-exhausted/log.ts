import { keysIn } from '../../logs/josdk';
import { listNames, type Report, Tally } from '../engine/log/report';
import type { LogRule } from '../engine/log/rule';

export const EXHAUSTED = /Exhausted retries for (?:scope )?ExecutionScope/;

export function log(): LogRule {
  const tally = new Tally<undefined>();
  return {
    cue: EXHAUSTED,
    read(line, record) {
      if (keysIn(line.text).length) tally.add('', undefined, line, record);
    },
    reports: () =>
      tally.all().map((seen): Report => ({
        rule: 'retries-exhausted',
        severity: 'warning',
        seen,
        message: `The last retry for ${listNames(seen.primaries)} failed. Nothing reconciles it again until it changes, or the maximum interval passes (10 hours by default). Fix the error logged before this line, then change the primary or restart the operator.`,
      })),
  };
}
