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
  read(line: LogLine, record: LogRecord): void;
  reports(): Report[];
}

export type LogRuleFactory = (context: LogContext) => LogRule;
