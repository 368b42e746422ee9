import { chainOf } from '../../../model/failure';
import type { CodeRef, Failure } from '../../../protocol/common';
import { oneLine } from '../../core/text';

const MAX_MESSAGE = 600;

export function simpleName(code: CodeRef | undefined): string | undefined {
  const name = code?.className?.replace(/\$\$.*/, '') ?? code?.function;
  return name?.split(/[./]/).at(-1);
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
