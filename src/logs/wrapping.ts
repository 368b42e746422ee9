import { unwrap } from './envelope';
import { type LineSink, MAX_LINE_LENGTH } from './lines';
import { beginsRecord, isFrame, type Place } from './records';

/** The lines from which the width is learnt. */
const SAMPLE_LINES = 400;
const WIDTHS = { least: 60, most: 400 };
const LONG_WORD = 30;
/** What stands at the start of a line of its own, besides a record or a frame. */
const OWN_LINE =
  /^\s*(?:$|Caused by: |Suppressed: |\.\.\. \d+ |- \S+ -> |goroutine \d|panic: |```|\{\s?"|(?:[a-z]\w*\.){2,}[A-Z][\w$]*(?:Exception|Error)\b)/;

interface Wrapping {
  /** What was taken out at the break. */
  glue: '' | ' ';
  breaksAfter: (line: string, next: string) => boolean;
}

/** Joins the lines that a terminal cut at its width, or a mail program between words. */
export class LineJoiner implements LineSink {
  private sample?: { text: string; place: Place }[] = [];
  private wrapping?: Wrapping;
  private open?: { text: string; place: Place; lastPart: string };

  constructor(private readonly next: LineSink) {}

  add(text: string, place: Place): void {
    if (this.sample) {
      this.sample.push({ text, place });
      if (this.sample.length === SAMPLE_LINES) this.learn();
    } else if (this.wrapping) this.join(this.wrapping, text, place);
    else this.next.add(text, place);
  }

  end(): void {
    this.learn();
    if (this.open) this.next.add(this.open.text, this.open.place);
    this.next.end();
  }

  private learn(): void {
    const { sample } = this;
    if (!sample) return;
    this.sample = undefined;
    this.wrapping = wrappingOf(sample.map(({ text }) => text));
    for (const { text, place } of sample) this.add(text, place);
  }

  private join({ glue, breaksAfter }: Wrapping, text: string, place: Place): void {
    const { open } = this;
    if (open && open.text.length < MAX_LINE_LENGTH && breaksAfter(open.lastPart, text) && mayContinue(text)) {
      open.text = glue ? `${open.text.trimEnd()}${glue}${text}` : open.text + text;
      open.lastPart = text;
      return;
    }
    if (open) this.next.add(open.text, open.place);
    this.open = { text, place, lastPart: text };
  }
}

function mayContinue(line: string): boolean {
  const { text, origin, stamp } = unwrap(line);
  return !origin && !stamp && !OWN_LINE.test(text) && !beginsRecord(text) && !isFrame(text);
}

function wrappingOf(lines: string[]): Wrapping | undefined {
  const breaks = lines
    .map((line, index) => ({ line, next: lines[index + 1] ?? '' }))
    .filter(({ line, next }) => line.length <= WIDTHS.most && !isFrame(line) && mayContinue(next));
  // Prose around a log may be longer than the log is wide.
  const logged = lines.filter((line) => beginsRecord(line) || isFrame(line));
  const narrowest = Math.max(WIDTHS.least, ...logged.map(({ length }) => length));
  const counts = new Map<number, number>();
  for (const { line } of breaks) counts.set(line.length, (counts.get(line.length) ?? 0) + 1);
  const [cut = 0, cuts = 0] =
    [...counts].filter(([width]) => width >= narrowest).sort((a, b) => b[1] - a[1])[0] ?? [];
  const wrapped = (width: number): typeof breaks =>
    breaks.filter(({ line, next }) => wordDidNotFit(width, line, next));
  // Where every break is at one width, nothing tells a space that was dropped from a word that was cut.
  if (
    cuts >= 2 &&
    cuts > 4 * wrapped(cut).filter(({ line }) => line.length !== cut && line.length < cut + LONG_WORD).length
  )
    return { glue: '', breaksAfter: (line) => line.length === cut };

  const width = Math.max(
    0,
    ...lines.filter((line) => !isFrame(line) && /\S\s+\S/.test(line)).map(({ length }) => length),
  );
  if (width < WIDTHS.least || width > WIDTHS.most || wrapped(width).length < 2) return undefined;
  return { glue: ' ', breaksAfter: (line, next) => wordDidNotFit(width, line, next) };
}

/** A line of a dependency tree, or an indented one, is no next word. */
function wordDidNotFit(width: number, line: string, next: string): boolean {
  return !isFrame(line) && /^(?![\s|]|[+\\]-)/.test(next) && line.length + 1 + next.search(/\s|$/) > width;
}
