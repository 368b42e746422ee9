import { serverWordsIn } from '../model/failure';
import { keyOf } from '../model/keys';
import type { CodeRef } from '../protocol/common';
import type { LogLine, LogRecord } from './records';
import { codeBehind, simpleName } from './stack';
import { capture, captures } from './text';

/** What went wrong in one record, without what the logger and the wrappers added. */
export interface LoggedError {
  line: LogLine;
  /** An exception's simple name. */
  type?: string;
  words: string;
  panic?: boolean;
  code?: CodeRef;
}

/** The level, as text layouts, klog and JSON write it. */
export const ERROR_LEVEL =
  /^[EF]\d{4} \d|(?:ERROR|FATAL|SEVERE)(?<=^.{0,160})[\s\]:]|\dZ\s(?:error|fatal)\s|level"?[:=] ?"?(?:error|fatal)\b/;
export const QUIET_LEVEL =
  /^I\d{4} \d|^.{0,120}?(?:\b(?:TRACE|DEBUG|INFO)[\s\]:]| (?:debug|info) )|level"?[:=] ?"?(?:debug|info)\b/;
export const PANIC = /Observed a panic|^\s{0,8}panic: |fatal error: concurrent map/;
/** Keeps the line that has the error in a JSON record that was printed over several. */
export const ERROR_MEMBER = /^\s{1,8}"err(?:or)?": ?"/;

const EXCEPTION = /((?:[a-z]\w{0,80}\.){1,20}[A-Z][\w$]{0,120}(?:Exception|Error))\b(?:: ?|\s*$)/g;
const GO_ERROR = /\berr(?:or)?"?(?:: ?|=)"(.*?)(?:"(?:\s*\}\s*$|,\s*(?:"\w+":|$)| "?[\w ]{1,40}"?=|\s*$)|$)/;
const PANIC_VALUE =
  /(?:\bpanic"?(?:: ?|=)"|Observed a panic(?: in reconciler)?: (?:.{0,600}?\} \(|")?|panic: |fatal error: )(.{1,300}?)(?:"| \[recovered|\)?\s*$|\s+\{")/;

export function errorIn({ lines }: LogRecord): LoggedError | undefined {
  const code = lines.map(codeBehind).findLast(Boolean);
  const panicked = lines.find(({ text }) => PANIC.test(text));
  if (panicked)
    return { line: panicked, words: capture(PANIC_VALUE, panicked.text) ?? '', panic: true, code };
  for (const line of lines.toReversed()) {
    // A wrapper repeats what it wraps, so the last one named is the one that was thrown.
    const thrown = [...line.text.matchAll(EXCEPTION)].at(-1);
    if (!thrown) continue;
    const message = line.text.slice(thrown.index + thrown[0].length);
    return { line, type: simpleName(thrown[1]!), words: capture(/(.*)/, serverWordsIn(message)) ?? '', code };
  }
  for (const line of lines) {
    const words = capture(GO_ERROR, line.text);
    if (words) return { line, words, code };
  }
  return undefined;
}

/** The primary in a line of controller-runtime's. */
export function goPrimaryIn(text: string): string | undefined {
  if (!/Reconciler error|Observed a panic/.test(text)) return undefined;
  const [request] = captures(/\brequest"?(?:: ?|=)"([^"]{1,320})"/, text) ?? [];
  const name = capture(/\bname"?(?:: ?|=)"([^"]{1,253})"/, text);
  const namespace = capture(/\bnamespace"?(?:: ?|=)"([^"]{1,63})"/, text);
  return request?.replace(/^\//, '') ?? (name && keyOf({ namespace, name }));
}
