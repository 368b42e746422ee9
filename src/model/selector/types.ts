/** A stretch of a selector's text, in UTF-16 code units. */
export interface Span {
  offset: number;
  length: number;
}

/** `==` reads as `=`. A field selector has only `=` and `!=`. */
export type Operator = '=' | '!=' | 'in' | 'notin' | 'exists' | '!' | '>' | '<';

export interface Requirement extends Span {
  key: string;
  operator: Operator;
  /** None for `exists` and `!`, any number for `in` and `notin`, and otherwise one. */
  values: string[];
}

/** Selects what meets every requirement; with none, everything. */
export interface Selector {
  grammar: 'label' | 'field';
  requirements: Requirement[];
}

export interface SelectorError extends Span {
  /** Whole sentences. */
  message: string;
  /** What was surely meant in place of the span. */
  meant?: string;
}

export type ParseResult = { ok: true; selector: Selector } | { ok: false; error: SelectorError };

export type Labels = Readonly<Record<string, string>>;
