import { chainOf, wordsOf } from '../../../model/failure';
import type { CodeRef, Failure } from '../../../protocol/common';
import { oneLine } from '../../core/text';

const MAX_MESSAGE = 600;

export function simpleName(code: CodeRef | undefined): string | undefined {
  const name = code?.className?.replace(/\$\$.*/, '') ?? code?.function;
  return name?.split(/[./]/).at(-1);
}

/** The part of an error that says most: the API server's refusal, or else the innermost cause. */
export function failureSummary(failure: Failure): string {
  // A Go error's text has that of its causes, and its type, such as *errors.errorString, says nothing.
  if (/^\*|^panic$/.test(failure.type) && failure.message) return oneLine(failure.message);
  const chain = chainOf(failure);
  const telling = chain.findLast((each) => each.code) ?? chain.at(-1) ?? failure;
  const { type, code } = telling;
  return oneLine(
    [code || simpleName({ className: type }), wordsOf(telling)].filter(Boolean).join(code ? ' ' : ': '),
  );
}

/** For a hover, which a dump of the Status, and fabric8's habit of wrapping an error in its own copy, would fill. */
export function failureDetail(failure: Failure): string {
  const lines = chainOf(failure).map(({ type, message }) =>
    message
      ? `${type}: ${oneLine(message.replace(/(Message: .*?\.) Received status.*/s, '$1'), MAX_MESSAGE)}`
      : type,
  );
  return [...new Set(lines)].join('\nCaused by ');
}
