import type { Failure } from '../protocol/common';

const LISTED = 5;
const MAX_MESSAGE = 300;

export function listOf(items: readonly string[]): string {
  const distinct = [...new Set(items)];
  const more = distinct.length > LISTED ? ` and ${distinct.length - LISTED} more` : '';
  return distinct.slice(0, LISTED).join(', ') + more;
}

/** The root cause, as the end of a sentence. */
export function describeFailure(failure: Failure): string {
  const { type, message = '' } = failure.causes?.at(-1) ?? failure;
  const line = message.split('\n')[0]!.replace(/\.$/, '');
  const text = line.length > MAX_MESSAGE ? `${line.slice(0, MAX_MESSAGE)}…` : `${line}.`;
  return `${type.split('.').at(-1)}${line ? ': ' : ''}${text}`;
}
