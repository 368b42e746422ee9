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
  const chain = [failure, ...(failure.causes ?? [])];
  const { type, code, message } = chain.findLast((each) => each.code) ?? chain.at(-1) ?? failure;
  // fabric8 buries the server's own words between the request and a dump of the Status.
  const words = /Message: (.*?)\. Received status/s.exec(message ?? '')?.[1] ?? message;
  return oneLine([code || simpleName({ className: type }), words].filter(Boolean).join(code ? ' ' : ': '));
}

export function failureDetail(failure: Failure): string {
  return [failure, ...(failure.causes ?? [])]
    .map(({ type, message }) => (message ? `${type}: ${oneLine(message, MAX_MESSAGE)}` : type))
    .join('\nCaused by ');
}
