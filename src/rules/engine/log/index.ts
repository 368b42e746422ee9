import type { LogInput } from '../../../logs/bytes';
import { CreateTrail } from '../../../logs/creates';
import { MAX_LINE_LENGTH } from '../../../logs/lines';
import { type LogSummary, readLog } from '../../../logs/reader';
import type { LogRecord, Place } from '../../../logs/records';
import { capture } from '../../../logs/text';

import type { Finding, RuleId } from '../../../model/finding';
import { describeDuration } from '../../../model/health';
import type { Location } from '../../../model/location';
import type { Report } from './report';
import { anyOf, type LogContext } from './rule';
import { mayCause, rules as allRules } from '../..';

export interface LogFinding extends Finding {
  location: Location;
  /** How many log records show the fault, and the times of the earliest and latest, as the log wrote them. */
  count: number;
  firstTime?: string;
  lastTime?: string;
}

export interface LogDiagnosis extends LogSummary {
  findings: LogFinding[];
  files: (LogSummary & { file: string; firstNumber: number })[];
}

const STARTING = /Operator SDK (\d+\.\d+\.\d+)\S* \(commit/;

export interface NamedLog {
  /** What its findings are placed in. */
  file: string;
  open(): LogInput;
}

/** Reads a log once, in bounded memory. `file` is only what the findings are placed in. */
export function diagnoseLog(input: LogInput, file: string): Promise<LogDiagnosis> {
  return diagnoseLogs([{ file, open: () => input }]);
}

/** Reads several logs as one, so that a fault whose lines a rotation has parted is still found, and found once. */
export async function diagnoseLogs(logs: NamedLog[]): Promise<LogDiagnosis> {
  const context: LogContext = { creates: new CreateTrail() };
  const rules = allRules.flatMap((rule) => rule.log?.(context) ?? []);
  const anyRule = anyOf(rules.map((rule) => rule.cue));
  const read = (record: LogRecord): void => {
    for (const line of record.lines) {
      context.josdkVersion = capture(STARTING, line.text) ?? context.josdkVersion;
      context.creates.read(line);
      if (!anyRule.test(line.text)) continue;
      for (const rule of rules) if (rule.cue.test(line.text)) rule.read?.(line, record);
    }
    for (const rule of rules) rule.readRecord?.(record);
  };
  const files: LogDiagnosis['files'] = [];
  const total: LogSummary = { lines: 0, records: 0, cutLines: 0 };
  for (const log of logs) {
    const summary = await readLog(log.open(), anyOf([STARTING, CreateTrail.cue, anyRule]), read, total.lines);
    files.push({ file: log.file, firstNumber: total.lines, ...summary });
    for (const count of ['lines', 'records', 'cutLines'] as const) total[count] += summary[count];
  }
  const locate = ({ number, length }: Place): Location => {
    const { file, firstNumber } = files.findLast((each) => each.firstNumber <= number)!;
    const line = number - firstNumber;
    return { file, range: { start: { line, character: 0 }, end: { line, character: length } } };
  };
  const reports: Report[] = [];
  for (const rule of rules) reports.push(...rule.reports(reports));
  reports.sort((a, b) => a.seen.first.number - b.seen.first.number || a.rule.localeCompare(b.rule));
  return { ...total, files, findings: reports.map((report) => toFinding(report, reports, locate)) };
}

/** Reasons why finding little may not mean that all is well. */
export function caveatsOf({ findings, lines, records, cutLines }: LogDiagnosis): string[] {
  if (!lines) return ['The log is empty.'];
  const limit = MAX_LINE_LENGTH.toLocaleString('en');
  return [
    ...(records || findings.length ? [] : ['No line is in a known log format. Is this the right text?']),
    ...(cutLines
      ? [`Lines longer than ${limit} characters were read only that far (${cutLines} in all).`]
      : []),
  ];
}

function toFinding(report: Report, all: Report[], locate: (place: Place) => Location): LogFinding {
  const { rule, severity, seen, kind, steps = [] } = report;
  const related = seen.count > 1 ? [...steps, { place: seen.last, message: 'The last time.' }] : steps;
  return {
    rule,
    severity,
    message: `${report.message}${repeats(report)}`,
    evidence: 'log',
    location: locate(seen.first),
    related: related.map(({ place, message }) => ({ location: locate(place), message })),
    subject: { kind, code: seen.code, primaries: [...seen.primaries], objects: [...seen.objects] },
    causedBy: report.causedBy ?? explanationOf(report, all),
    count: seen.count,
    firstTime: seen.earliest?.text,
    lastTime: seen.latest?.text,
  };
}

function repeats({ seen: { count, earliest, latest, spanMs } }: Report): string {
  if (count === 1) return '';
  const span = spanMs > 0 ? ` in ${describeDuration(spanMs)}, from ${earliest?.text} to ${latest?.text}` : '';
  return ` Logged ${count.toLocaleString('en')} times${span}.`;
}

function explanationOf({ rule, seen }: Report, all: Report[]): RuleId | undefined {
  const role = seen.objects.size ? 'objects' : 'primaries';
  return all.find(
    (other) => mayCause(other.rule, rule) && [...seen[role]].some((key) => other.seen[role].has(key)),
  )?.rule;
}
