import { type LogInput, textOf } from './bytes';
import { CsvExport } from './csv';
import { unwrap } from './envelope';
import { readJsonLine } from './json';
import { type LineSink, LineSplitter } from './lines';
import { type LogRecord, type Place, RecordBuilder } from './records';
import { detach } from './text';
import { timeOf } from './time';
import { LineJoiner } from './wrapping';

export interface LogSummary {
  lines: number;
  /** Lines that begin a record in a known format. */
  records: number;
  /** Lines of which only the start was read. */
  cutLines: number;
}

/** Pods whose lines may interleave before a stack trace loses its exception. */
const MAX_ORIGINS = 16;

/** Streams a log, and hands over the records that have a line matching `cue`, or an exception. */
export async function readLog(
  input: LogInput,
  cue: RegExp,
  onRecord: (record: LogRecord) => void,
  firstNumber = 0,
): Promise<LogSummary> {
  const builders = new Map<string, RecordBuilder>();
  let records = 0;

  function finishOrigins(): void {
    for (const builder of builders.values()) {
      builder.flush();
      records += builder.headerCount;
    }
    builders.clear();
  }

  function builderFor(origin: string): RecordBuilder {
    let builder = builders.get(origin);
    if (builder) return builder;
    if (builders.size === MAX_ORIGINS) finishOrigins();
    builder = new RecordBuilder(detach(origin), cue, onRecord);
    builders.set(origin, builder);
    return builder;
  }

  function take(builder: RecordBuilder, text: string, place: Place, stamp: string | undefined): void {
    const json = /^\s{0,8}\{\s?"/.test(text) ? readJsonLine(text) : undefined;
    if (!json) builder.addText(text, place, stamp);
    else if (json.kind === 'wrapper') take(builder, unwrap(json.text).text, place, json.stamp);
    else builder.addRecord(json.lines, place, json.time ?? timeOf(stamp ?? ''));
  }

  const lines: LineSink = {
    add(line, place) {
      const { text, origin, stamp } = unwrap(line);
      take(builderFor(origin), text, place, stamp);
    },
    end: finishOrigins,
  };
  const splitter = new LineSplitter(new CsvExport(new LineJoiner(lines)), firstNumber);
  for await (const piece of textOf(input)) splitter.write(piece);
  splitter.end();
  return { lines: splitter.count, records, cutLines: splitter.cutCount };
}
