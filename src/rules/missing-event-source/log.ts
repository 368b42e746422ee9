import { simpleName } from '../../logs/stack';
import { captures } from '../../logs/text';
import { missedInCleanup } from '../activation-breaks-cleanup/log';
import { type Report, Tally } from '../engine/log/report';
import type { LogContext, LogRule } from '../engine/log/rule';
import { NO_SOURCE, NO_SOURCE_UNNAMED } from './signatures';

export function log(context: LogContext): LogRule {
  const tally = new Tally<{ kind?: string; name?: string }>();
  return {
    cue: /o event source found for |NoEventSourceForClassException/,
    read(line, record) {
      // Only a line with the stack can tell the two faults apart, and a chain of causes repeats the text without it.
      if (record.lines.some((each) => missedInCleanup(each, context))) return;
      const [type, name] = captures(NO_SOURCE.pattern, line.text) ?? [];
      if (!type && !NO_SOURCE_UNNAMED.pattern.test(line.text)) return;
      tally.add(`${type} ${name}`, { kind: type && simpleName(type), name }, line, record);
    },
    reports: () =>
      tally.all().map((seen): Report => {
        const { kind, name } = seen.detail;
        return {
          rule: 'missing-event-source',
          severity: 'error',
          seen,
          kind,
          message:
            `The controller has no event source ${name ? `named "${name}" ` : ''}for ${kind ?? 'a type that it looks up'}, so the lookup throws each time. ` +
            (name
              ? 'Correct the name, or register a source by that name in prepareEventSources.'
              : 'Register one in prepareEventSources. If it belongs to a dependent with an activation condition, look it up only while that dependent is active.'),
        };
      }),
  };
}
