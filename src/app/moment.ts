import { millisecondsOf } from '../model/duration';
import { clock } from '../model/operator/entry-wording';

/** The position of the last frame at or before a moment. `times` are those of a recording's frames. */
export function positionAt(times: readonly number[], text: string): number {
  const [first, last] = [times[0]!, times.at(-1)!];
  const span = spanOf(text.trim(), first, last);
  if (!span)
    throw new Error(
      `"${text}" is not a moment. Write a time such as 14:03:27, a distance such as 20s from the start or -5s from the end, or an ISO 8601 date and time.`,
    );
  const position = times.findLastIndex((time) => time <= span.to);
  if (position < 0 || span.from > last)
    throw new Error(
      `The recording runs from ${clock(first, true)} to ${clock(last, true)}, and ${text} is outside it.`,
    );
  return position;
}

/** A time without a fraction stands for its whole second. */
function spanOf(text: string, first: number, last: number): { from: number; to: number } | undefined {
  const lasting = (from: number, ms = 0) => (Number.isNaN(from) ? undefined : { from, to: from + ms });
  const distance = millisecondsOf(text.replace(/^[+-]/, ''));
  if (distance !== undefined) return lasting(text.startsWith('-') ? last - distance : first + distance);
  if (/^\d{13}$/.test(text)) return lasting(Number(text));
  const rest = text.includes('.') ? 0 : 999;
  if (/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d/.test(text)) return lasting(Date.parse(text), rest);
  const [, hours, minutes, seconds, fraction = ''] =
    /^([01]?\d|2[0-3]):([0-5]\d):([0-5]\d)(?:\.(\d{1,3}))?$/.exec(text) ?? [];
  if (!hours) return undefined;
  const onDayOf = (time: number): number =>
    new Date(time).setHours(Number(hours), Number(minutes), Number(seconds), Number(fraction.padEnd(3, '0')));
  // A recording may run past midnight.
  return lasting(onDayOf(last) <= last ? onDayOf(last) : onDayOf(first), rest);
}
