export interface LogTime {
  /** As the log wrote it. */
  text: string;
  /** Good only for differences: a log seldom names its time zone. */
  ms: number;
  /** How much of the date the log gave. Times compare only within one scale. */
  scale: 'year' | 'day' | 'clock';
}

const STAMP =
  /(?:(\d{4})[-/](\d\d)[-/](\d\d)[T ]|(?<=^[IWEF])(\d\d)(\d\d) |\b)(\d\d):(\d\d):(\d\d)(?:[.,](\d{1,9}))?(Z|[+-]\d\d:?\d\d)?/;

/** The time near the start of a line, in the forms that Java layouts, klog and zap write. */
export function timeOf(line: string): LogTime | undefined {
  const start = line.slice(0, 80);
  const epoch = /^\d(?:\d{9}(?:\.\d+)?|\.\d+e\+09)(?=\s)/.exec(start);
  if (epoch) return timeOfEpoch(Number(epoch[0]));
  const match = STAMP.exec(start);
  if (!match) return undefined;
  const [text, year, month, day, klogMonth, klogDay, hour, minute, second, fraction = '0', zone] = match;
  const date = `${year ?? 2000}-${month ?? klogMonth ?? '01'}-${day ?? klogDay ?? '01'}`;
  const offset = zone?.replace(/(\d\d)(\d\d)$/, '$1:$2') ?? 'Z';
  const ms = Date.parse(`${date}T${hour}:${minute}:${second}.${fraction}${offset}`);
  if (Number.isNaN(ms)) return undefined;
  if (klogMonth) return { text: `${klogMonth}-${klogDay}${text.slice(4)}`, ms, scale: 'day' };
  return { text, ms, scale: year ? 'year' : 'clock' };
}

/** Takes seconds, milliseconds, microseconds or nanoseconds, which differ enough in size to be told apart. */
export function timeOfEpoch(value: number): LogTime | undefined {
  const ms = [value * 1e3, value, value / 1e3, value / 1e6].find((each) => each > 1e11 && each < 1e14);
  return ms === undefined ? undefined : { text: new Date(ms).toISOString(), ms, scale: 'year' };
}
