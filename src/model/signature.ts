/** A piece of a signature, as the source of a regular expression. It captures what it skips only when asked. */
export interface Piece {
  source(captureSkipped: boolean): string;
}

/**
 * A message that a framework or the API server is known to give. It consists of fixed words, names and skipped
 * text, so what it matches can be kept where an error's free text cannot.
 */
export interface Signature extends Piece {
  /** Its groups are the names. */
  pattern: RegExp;
  /** The matched words and names, with `…` for what was skipped. The pattern finds the same names in it. */
  excerpt(text: string): string | undefined;
}

const fixed = (source: string): Piece => ({ source: () => source });
const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
const sourceOf = (part: string | Piece, captureSkipped: boolean): string =>
  typeof part === 'string' ? escaped(part) : part.source(captureSkipped);

/** A class, field, resource or object. */
export const NAME = fixed(String.raw`([\w$][\w$.:/#@-]{0,300}(?<![.:]))`);
/** Names with commas between them. */
export const NAMES = fixed(String.raw`([\w$][\w$.:/#@,-]{0,300}(?<![.:]))`);
/** A name that may hold any character but a quote, or be empty. Fixed words must follow it. */
export const ANY_NAME = fixed(String.raw`([^"\n]{0,300}?)`);
export const NUMBER = fixed(String.raw`(\d{1,20})`);
export const END_OF_LINE = fixed(String.raw`(?=\n|$)`);

/** Text that is no name, and is never kept. */
export const SKIPPED: Piece = { source: (capture) => (capture ? '(?<skipped>.{0,300}?)' : '.{0,300}?') };

export function oneOf(...choices: (string | Piece)[]): Piece {
  return { source: (capture) => `(?:${choices.map((choice) => sourceOf(choice, capture)).join('|')})` };
}

/** One of these words, which counts among the names. */
export function wordOf(...words: string[]): Piece {
  return fixed(`(${words.map(escaped).join('|')})`);
}

export function optional(part: string | Piece): Piece {
  return oneOf(part, '');
}

/** A template of fixed words and pieces, of which at most one is `SKIPPED`. It should begin with plain words. */
export function signature(words: TemplateStringsArray, ...pieces: Piece[]): Signature {
  const source = (capture: boolean): string =>
    words.map((text, index) => escaped(text) + (pieces[index]?.source(capture) ?? '')).join('');
  const located = new RegExp(source(true), 'd');
  return {
    source,
    pattern: new RegExp(source(false)),
    excerpt(text) {
      const places = located.exec(text)?.indices;
      const whole = places?.[0];
      if (!whole) return undefined;
      const [from, to] = places.groups?.skipped ?? [];
      return from === to ? text.slice(...whole) : `${text.slice(whole[0], from)}…${text.slice(to, whole[1])}`;
    },
  };
}

export function patternOf(signatures: readonly Signature[]): RegExp {
  return new RegExp(signatures.map(({ pattern }) => pattern.source).join('|'));
}

/** The names in the first of these signatures that the text matches. A name that took no part is undefined. */
export function namesIn(signatures: readonly Signature[], text = ''): (string | undefined)[] | undefined {
  return signatures.map(({ pattern }) => pattern.exec(text)?.slice(1)).find(Boolean);
}
