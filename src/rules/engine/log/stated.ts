import type { LogRecord } from '../../../logs/records';
import { captures } from '../../../logs/text';
import type { RuleId, Severity } from '../../../model/finding';
import { Tally } from './report';
import { anyOf, type LogRuleFactory } from './rule';

export interface Statement {
  /** Begins with plain words, since it is also the cue. */
  pattern: RegExp;
  /** For an exception that says nothing itself: a frame that must be among its first few. */
  thrownIn?: RegExp;
  when?: (record: LogRecord) => boolean;
  /** Undefined when these names make it another rule's. */
  message: (...groups: string[]) => string | undefined;
  severity?: Severity;
}

/** A rule for a fault that a framework states outright in one line. */
export function statedRule(rule: RuleId, ...statements: Statement[]): LogRuleFactory {
  return () => {
    const tally = new Tally<{ message: string; severity: Severity }>();
    return {
      cue: anyOf(statements.map(({ pattern }) => pattern)),
      read(line, record) {
        for (const { pattern, thrownIn, when, message: describe, severity = 'error' } of statements) {
          if (thrownIn && !line.frames.slice(0, 3).some((frame) => thrownIn.test(frame))) continue;
          const groups = captures(pattern, line.text);
          const message = groups && when?.(record) !== false && describe(...groups);
          if (message) return void tally.add(message, { message, severity }, line, record);
        }
      },
      reports: () => tally.all().map((seen) => ({ rule, seen, ...seen.detail })),
    };
  };
}
