import type { LogTime } from './time';
import { timeOf } from './time';

export interface LogLine {
  /** Counts from 0. The lines that one JSON line stands for share its number. */
  number: number;
  /** Of the line as the file has it. */
  length: number;
  text: string;
  /** The stack frames that follow it, as written. */
  frames: string[];
}

/** One call to a logger, or a stretch of pasted text. It has only the lines that were asked for. */
export interface LogRecord {
  origin: string;
  time?: LogTime;
  lines: LogLine[];
}

export type Place = Pick<LogLine, 'number' | 'length'>;

const MAX_LINES = 32;
const MAX_MESSAGE_LINES = 3;
const MAX_FRAMES = 128;
const MAX_FRAME_LENGTH = 512;
const MAX_TEXT_LENGTH = 32_768;
/** How much prose a report may put between an exception and its stack. */
const MAX_LINES_TO_STACK = 40;

const HEADER =
  /^\s{0,8}(?:\[?(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d|[IWEF]\d{4} \d\d:|\d(?:\d{9}|\.\d+e\+09)\b|(?:time|ts|level)=|(?:\S{1,120} +){0,4}\[?(?:TRACE|DEBUG|INFO|WARN(?:ING)?|ERROR|FATAL|SEVERE)[\s\]:])/;
const FRAME = /^\s*(?:at [\w$./@<>-]+\(|[\w/.@:+!-]+\.go:\d+(?: \+0x[0-9a-f]+)?\s*$)/;
const THROWN = /\w(?:Exception|Error)(?::|\s*$)/;
const NEXT_CAUSE = /^\s*- \S+ -> /;

export function beginsRecord(text: string): boolean {
  return HEADER.test(text);
}

export function isFrame(text: string): boolean {
  return FRAME.test(text.slice(0, MAX_FRAME_LENGTH));
}

/** Groups the lines of one origin into records. A line that matches no cue costs a few tests and no memory. */
export class RecordBuilder {
  headerCount = 0;
  private lines: LogLine[] = [];
  private time: () => LogTime | undefined = () => undefined;
  private afterBlank = false;
  /** Prose has followed the record, so that nothing but a missing stack can still belong to it. */
  private interrupted = false;
  private stackOwner?: LogLine;

  constructor(
    private readonly origin: string,
    private readonly cue: RegExp,
    private readonly onRecord: (record: LogRecord) => void,
  ) {}

  /** Takes a line of plain text, which may begin a record. */
  addText(text: string, place: Place, stamp: string | undefined): void {
    const time = (): LogTime | undefined => timeOf(stamp ?? text);
    if (beginsRecord(text)) this.begin(time);
    else if (stamp && !this.lines.length) this.time = time;
    this.add(text, place);
  }

  addRecord(lines: string[], place: Place, time: LogTime | undefined): void {
    this.begin(() => time);
    for (const line of lines) this.add(line, place);
  }

  flush(): void {
    if (this.lines.length) this.onRecord({ origin: this.origin, time: this.time(), lines: this.lines });
    this.lines = [];
    this.stackOwner = undefined;
  }

  private begin(time: () => LogTime | undefined): void {
    this.flush();
    this.headerCount++;
    this.time = time;
    this.afterBlank = this.interrupted = false;
  }

  private add(text: string, place: Place): void {
    const afterBlank = this.afterBlank;
    this.afterBlank = !text.trim();
    if (this.afterBlank) return;
    if (isFrame(text)) return this.addFrame(text, place);
    // JOSDK puts an empty line between the failures of one workflow run.
    if (afterBlank && !NEXT_CAUSE.test(text)) {
      this.interrupted = true;
      if (this.stackOwner?.frames.length) this.stackOwner = undefined;
    }
    if (!afterBlank && this.continuesMessage(text, place)) return;
    if (!this.cue.test(text) && !THROWN.test(text)) return;
    if (this.interrupted || this.lines.length === MAX_LINES) this.flush();
    if (this.interrupted) this.time = () => undefined;
    this.interrupted = false;
    this.stackOwner = { ...place, text: tidy(text), frames: [] };
    this.lines.push(this.stackOwner);
  }

  /** An exception's message may have several lines, or have been broken by whoever pasted it. */
  private continuesMessage(text: string, { number }: Place): boolean {
    const owner = this.stackOwner;
    if (!owner || owner.frames.length > 0 || number - owner.number > MAX_MESSAGE_LINES) return false;
    if (!/\wException: /.test(owner.text) || THROWN.test(text) || NEXT_CAUSE.test(text) || this.interrupted)
      return false;
    owner.text = tidy(`${owner.text} ${text.trim()}`);
    return true;
  }

  private addFrame(text: string, { number }: Place): void {
    const owner = this.stackOwner;
    if (!owner || owner.frames.length === MAX_FRAMES) return;
    if (owner.frames.length || number - owner.number <= MAX_LINES_TO_STACK)
      owner.frames.push(text.slice(0, MAX_FRAME_LENGTH).trim());
  }
}

/** Undoes the quoting of klog and zap, and drops what a terminal would act on. */
function tidy(text: string): string {
  return text
    .slice(0, MAX_TEXT_LENGTH)
    .replace(/\\{1,7}"/g, '"')
    .replace(/[\p{Cc}\u00a0\u202a-\u202e\u2066-\u2069]/gu, ' ');
}
