import { ownFrame } from '../model/operator/frames';
import type { CodeRef } from '../protocol/common';
import type { LogLine, LogRecord } from './records';
import { capture, captures } from './text';

const JAVA_FRAME = /^at (?:[\w.@-]*\/){0,2}([\w$.]+)\.([\w$<>]+)\(([\w$.]*)(?::(\d+))?/;
const GO_FRAME = /^(\S+\.go):(\d+)/;

/** The operator's own code behind a line: its innermost frame, or else the dependent that JOSDK blames. */
export function codeBehind(line: LogLine): CodeRef | undefined {
  const own = ownFrame(line.frames.flatMap(parseFrame));
  if (own) return own;
  const dependent = dependentIn(line);
  return dependent?.includes('.') ? { className: dependent } : undefined;
}

function parseFrame(text: string): CodeRef[] {
  const [className, method, file, number] = captures(JAVA_FRAME, text) ?? [];
  if (className)
    return [{ className, function: method, file: file || undefined, line: Number(number) || undefined }];
  const [goFile, goLine] = captures(GO_FRAME, text) ?? [];
  return goFile ? [{ file: goFile, line: Number(goLine) }] : [];
}

/** The name or class by which a failed workflow run lists a dependent. */
export function dependentIn(line: LogLine): string | undefined {
  return capture(/^\s*- ([\w$.-]+)(?:@\w+)? -> /, line.text);
}

export function passesThrough(where: LogLine | LogRecord, frame: RegExp): boolean {
  const lines = 'lines' in where ? where.lines : [where];
  return lines.some((line) => line.frames.some((each) => frame.test(each)));
}

/** Whether a Go stack is that of a mapper, a predicate, an index function or an informer's handler. */
export function isInGoCallback(record: LogRecord): boolean {
  return passesThrough(
    record,
    /\/pkg\/(?:handler|predicate)\/|\/event_?(?:handler|source)\.go|\/tools\/cache\//,
  );
}

export function simpleName(className: string): string {
  return className.replace(/^.*[.$]/, '');
}
