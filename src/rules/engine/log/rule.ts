import type { CreateTrail } from '../../../logs/creates';
import type { LogLine, LogRecord } from '../../../logs/records';
import type { Report } from './report';

/** What the log has said so far, for every rule to use. */
export interface LogContext {
  creates: CreateTrail;
  /** From the line that JOSDK logs as it starts. */
  josdkVersion?: string;
}

export interface LogRule {
  /** The lines to read. It runs on every line of the log, so it should be little more than plain words. */
  cue: RegExp;
  read?(line: LogLine, record: LogRecord): void;
  /** Gets every record with a cue or an exception, after all rules have read its lines. */
  readRecord?(record: LogRecord): void;
  /** `earlier` is what the rules before this one report. */
  reports(earlier: readonly Report[]): Report[];
}

export type LogRuleFactory = (context: LogContext) => LogRule;

export function anyOf(patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'));
}

/** One rule that reads several kinds of evidence. */
export function allOf(...factories: LogRuleFactory[]): LogRuleFactory {
  return (context) => {
    const parts = factories.map((create) => create(context));
    return {
      cue: anyOf(parts.map(({ cue }) => cue)),
      read: (line, record) => parts.forEach((part) => part.cue.test(line.text) && part.read?.(line, record)),
      readRecord: (record) => parts.forEach((part) => part.readRecord?.(record)),
      reports: (earlier) => parts.flatMap((part) => part.reports(earlier)),
    };
  };
}
