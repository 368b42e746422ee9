/** Counts from 0, in UTF-16 code units, in the text without its byte order mark. */
export interface Position {
  line: number;
  character: number;
}

export interface Range {
  start: Position;
  end: Position;
}

export interface Location {
  /** An absolute path. */
  file: string;
  range: Range;
}
