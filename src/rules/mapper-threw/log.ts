import { errorIn, type LoggedError, PANIC } from '../../logs/errors';
import { isInGoCallback, passesThrough } from '../../logs/stack';
import { describeFrame } from '../../model/operator/frames';
import { quote } from '../../model/wording';
import { claimsOn, type Report, Tally } from '../engine/log/report';
import { anyOf, type LogRule } from '../engine/log/rule';

const HANDLER_FAILED =
  /Failed invoking \S{0,300} event handler|exception encountered in watcher event handler/;
const IN_JAVA_CALLBACK = /ProcessorListener\$\w+\.handle\(|EventSource\.on(?:Add|Update|Delete)\(/;

export function log(): LogRule {
  const tally = new Tally<Omit<LoggedError, 'line'>>();
  return {
    cue: anyOf([HANDLER_FAILED, PANIC]),
    readRecord(record) {
      const isOurs =
        record.lines.some(({ text }) => HANDLER_FAILED.test(text)) ||
        passesThrough(record, IN_JAVA_CALLBACK) ||
        (record.lines.some(({ text }) => PANIC.test(text)) && isInGoCallback(record));
      const error = isOurs && claimsOn(record).length === 0 ? errorIn(record) : undefined;
      if (!error) return;
      const { line, ...detail } = error;
      tally.add(`${detail.type} ${detail.code?.file}:${detail.code?.line}`, detail, line, record).code =
        detail.code;
    },
    reports: () =>
      tally.all().map((seen): Report => {
        const { type, words, panic, code } = seen.detail;
        const error = [type, words && quote(words)].filter(Boolean).join(' ');
        return {
          rule: 'mapper-threw',
          severity: 'error',
          seen,
          message: `A mapper, filter or event handler ${panic ? 'panicked with' : 'threw'} ${error}${code ? `, in ${describeFrame(code)}` : ''}. ${panic ? 'That ends the process, again after each restart that meets the same object' : 'The event is lost, so no reconcile follows from it'}. Make it accept every object of the kind, also one with fields that are absent.`,
        };
      }),
  };
}
