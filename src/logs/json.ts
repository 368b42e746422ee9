import { type LogTime, timeOf, timeOfEpoch } from './time';

type Json = Record<string, unknown>;

export type JsonLine =
  /** A container runtime's wrapper around one line of the real log. */
  | { kind: 'wrapper'; text: string; stamp?: string }
  /** One log record, as the lines that a text layout would have written. */
  | { kind: 'record'; lines: string[]; time?: LogTime };

const MESSAGE = ['formattedMessage', 'message', 'msg', 'short_message'];
const TIME = ['@timestamp', 'timestamp', 'ts', 'time', 'timeMillis'];
const ERROR = ['error', 'err', 'error.message'];
const STACK = ['stack_trace', 'stackTrace', 'stacktrace', 'error.stack_trace', 'exception', 'full_message'];
const THROWN = ['exception', 'thrown', 'throwable', 'error'];
const MAX_CAUSES = 16;

/** Reads the JSON of logback, Logstash, ECS, log4j, Quarkus, klog, zap and Docker. */
export function readJsonLine(text: string): JsonLine | undefined {
  let json: Json;
  try {
    json = JSON.parse(text) as Json;
  } catch {
    return undefined;
  }
  if (typeof json.log === 'string')
    return { kind: 'wrapper', text: json.log.trimEnd(), stamp: firstText(json, TIME) };
  const message = firstText(json, MESSAGE);
  if (message === undefined) return undefined;
  const fields = [
    'level',
    'panic',
    'reflector',
    'type',
    'controller',
    'namespace',
    'name',
    'request',
  ].flatMap((name) =>
    typeof json[name] === 'string'
      ? [`${name}="${name === 'level' ? json[name].toLowerCase() : json[name]}"`]
      : [],
  );
  const error = firstText(json, ERROR);
  const head = [withArguments(message, json), error && `error="${error}"`, ...fields]
    .filter(Boolean)
    .join(' ');
  const thrown = THROWN.map((name) => json[name]).find(isObject);
  const lines = [head, firstText(json, STACK) ?? '', ...thrownLines(thrown)];
  return { kind: 'record', lines: lines.filter(Boolean).join('\n').split(/\r?\n/), time: timeIn(json) };
}

/** Logback's own encoder leaves the placeholders in. */
function withArguments(message: string, { arguments: values }: Json): string {
  if (!Array.isArray(values)) return message;
  let next = 0;
  return message.replaceAll('{}', () => {
    const value: unknown = values[next++];
    return typeof value === 'string' ? value : '{}';
  });
}

function thrownLines(outermost: Json | undefined): string[] {
  const lines: string[] = [];
  let thrown = outermost;
  for (let depth = 0; thrown && depth < MAX_CAUSES; depth++) {
    const type = firstText(thrown, ['exceptionType', 'exception_class', 'className', 'name', 'type']);
    const message = firstText(thrown, ['message', 'exception_message']);
    lines.push(firstText(thrown, [...STACK, 'extendedStackTrace']) ?? `${type ?? ''}: ${message ?? ''}`);
    const frames: unknown = thrown.frames ?? thrown.extendedStackTrace ?? thrown.stepArray;
    if (Array.isArray(frames)) lines.push(frames.filter(isObject).map(frameLine).join('\n'));
    const cause: unknown = isObject(thrown.causedBy) ? thrown.causedBy.exception : thrown.cause;
    thrown = isObject(cause) ? cause : undefined;
  }
  return lines;
}

function frameLine(frame: Json): string {
  const line = frame.line ?? frame.lineNumber;
  const place = `${firstText(frame, ['file', 'fileName']) ?? ''}:${typeof line === 'number' ? line : ''}`;
  return `\tat ${firstText(frame, ['class', 'className'])}.${firstText(frame, ['method', 'methodName'])}(${place})`;
}

function timeIn(json: Json): LogTime | undefined {
  const value =
    TIME.map((name) => json[name]).find(Boolean) ?? (isObject(json.instant) && json.instant.epochSecond);
  if (typeof value === 'number') return timeOfEpoch(value);
  return typeof value === 'string' ? timeOf(value) : undefined;
}

function firstText(json: Json, names: string[]): string | undefined {
  return names.map((name) => json[name]).find((value) => typeof value === 'string');
}

function isObject(value: unknown): value is Json {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
