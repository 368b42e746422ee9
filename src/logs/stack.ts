import type { CodeRef } from '../protocol/common';
import type { LogLine, LogRecord } from './records';
import { capture, captures } from './text';

const JAVA_FRAME = /^at (?:[\w.@-]*\/){0,2}([\w$.]+)\.([\w$<>]+)\(([\w$.]*)(?::(\d+))?/;
const GO_FRAME = /^(\S+\.go):(\d+)/;
const LIBRARY =
  /^at (?:[\w.@-]*\/){0,2}(?:javax?|jdk|sun|jakarta|kotlin|okhttp3|okio|com\.fasterxml|org\.(?:springframework|jboss|eclipse)|io\.(?:javaoperatorsdk\.operator\.(?!sample)\w+|fabric8|quarkus|quarkiverse|vertx|netty|micrometer|smallrye))\.|\/pkg\/mod\/|\/vendor\/|k8s\.io\/|\/go[\d.]*\/src\/(?:runtime|sync|net)\/|^runtime\/|_(?:ClientProxy|Subclass)\b|\$\$/;

/** The operator's own code behind a line: its innermost frame, or else the dependent that JOSDK blames. */
export function codeBehind(line: LogLine): CodeRef | undefined {
  const own = line.frames.find((frame) => !LIBRARY.test(frame));
  const [className, method, file, number] = captures(JAVA_FRAME, own ?? '') ?? [];
  if (className)
    return { className, function: method, file: file || undefined, line: Number(number) || undefined };
  const [goFile, goLine] = captures(GO_FRAME, own ?? '') ?? [];
  if (goFile) return { file: goFile, line: Number(goLine) };
  const dependent = dependentIn(line);
  return dependent?.includes('.') ? { className: dependent } : undefined;
}

/** The name or class by which a failed workflow run lists a dependent. */
export function dependentIn(line: LogLine): string | undefined {
  return capture(/^\s*- ([\w$.-]+)(?:@\w+)? -> /, line.text);
}

export function passesThrough(where: LogLine | LogRecord, frame: RegExp): boolean {
  const lines = 'lines' in where ? where.lines : [where];
  return lines.some((line) => line.frames.some((each) => frame.test(each)));
}

export function simpleName(className: string): string {
  return className.replace(/^.*[.$]/, '');
}
