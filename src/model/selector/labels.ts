import { labelInteger, labelKeyError, labelValueError } from './label-syntax';
import type { Operator, ParseResult, Requirement, SelectorError } from './types';

/** Accepts exactly what the API server accepts, oddities included. */
export function parseLabelSelector(text: string): ParseResult {
  try {
    return { ok: true, selector: { grammar: 'label', requirements: new Parser(text).requirements() } };
  } catch (error) {
    if (error instanceof Refusal) return { ok: false, error: error.detail };
    throw error;
  }
}

interface Token {
  /** Empty at the end of the selector. */
  text: string;
  offset: number;
  word: boolean;
}

const operators = new Map<string, Operator>([
  ['=', '='],
  ['==', '='],
  ['!=', '!='],
  ['in', 'in'],
  ['notin', 'notin'],
  ['>', '>'],
  ['<', '<'],
]);

class Refusal extends Error {
  constructor(readonly detail: SelectorError) {
    super(detail.message);
  }
}

function tokenize(text: string): Token[] {
  // The server drops a NUL that touches the end of a token, and stops reading at any other.
  const pattern = /[ \t\r\n]*(?:(==|!=|[=!(),<>])|([^ \t\r\n=!(),<>\0]+))(\0?)/y;
  const tokens: Token[] = [];
  for (let match; (match = pattern.exec(text));) {
    const found = (match[1] ?? match[2])!;
    const offset = pattern.lastIndex - match[3]!.length - found.length;
    tokens.push({ text: found, offset, word: match[2] !== undefined });
  }
  return tokens;
}

class Parser {
  private readonly tokens: Token[];
  private index = 0;

  constructor(text: string) {
    this.tokens = tokenize(text);
  }

  requirements(): Requirement[] {
    if (this.next.text === '') return [];
    const requirements: Requirement[] = [];
    do requirements.push(this.requirement());
    while (this.accept(','));
    if (this.next.text !== '')
      this.expected('"," or the end of the selector', this.joiningAdvice(requirements));
    return requirements;
  }

  private requirement(): Requirement {
    const { offset } = this.next;
    const negated = this.accept('!');
    const key = this.word('a label key', labelKeyError);
    const operator = negated ? '!' : this.atRequirementEnd() ? 'exists' : this.operator();
    const values = this.values(operator);
    return {
      key,
      operator,
      values,
      offset,
      length: this.previous.offset + this.previous.text.length - offset,
    };
  }

  private operator(): Operator {
    const operator = operators.get(this.next.text);
    if (!operator) this.expected('an operator (=, ==, !=, in, notin, > or <) or ","');
    this.index++;
    return operator;
  }

  private values(operator: Operator): string[] {
    if (operator === '!' || operator === 'exists') return [];
    if (operator === 'in' || operator === 'notin') return this.valueSet();
    if (operator === '=' || operator === '!=') return [this.atRequirementEnd() ? '' : this.value()];
    if (this.next.text === '=') this.expected('a whole number', `There is no "${operator}=".`);
    return [this.word('a whole number', integerError)];
  }

  private valueSet(): string[] {
    if (!this.accept('(')) this.refuseBareValues();
    if (this.accept(')')) return [''];
    const values = new Set<string>();
    for (;;) {
      if (this.accept(',')) {
        if (values.size === 0) values.add('');
        if (this.accept(')')) return [...values.add('')];
        // The server takes commas in pairs, which is why "(,,)" is refused and "(,,,)" is not.
        if (this.accept(',')) values.add('');
      } else {
        values.add(this.value());
        if (this.accept(')')) return [...values];
        if (this.next.text !== ',') this.expected('"," or ")"');
      }
    }
  }

  /** As in `tier in a,b`. A word that an operator follows begins the next requirement. */
  private refuseBareValues(): never {
    const endsValue = (at: number): boolean =>
      !!this.tokens[at]?.word && [undefined, ','].includes(this.tokens[at + 1]?.text);
    let end = this.index;
    while (endsValue(end)) end += 2;
    const values = this.tokens.slice(this.index, end).filter(({ word }) => word);
    const [first, last] = [values[0], values.at(-1)];
    if (!first || !last) this.expected('"("');
    const meant = `(${values.map(({ text }) => text).join(',')})`;
    const message = `Expected "(", but found "${first.text}". Write "${this.previous.text} ${meant}".`;
    const length = last.offset + last.text.length - first.offset;
    throw new Refusal({ message, offset: first.offset, length, meant });
  }

  private value(): string {
    return this.word('a label value', labelValueError);
  }

  private word(what: string, errorOf: (text: string) => SelectorError | undefined): string {
    const { text, offset, word } = this.next;
    if (!word) this.expected(what);
    const error = errorOf(text);
    if (error) throw new Refusal({ ...error, offset: offset + error.offset });
    this.index++;
    return text;
  }

  private joiningAdvice(requirements: Requirement[]): string {
    if (/^(or|\|\|)$/i.test(this.next.text)) return 'For one of several values, write "key in (a,b)".';
    if (/^(and|&&)$/i.test(this.next.text)) return 'Join requirements with ",".';
    const { operator, key } = requirements.at(-1)!;
    return operator === '!' && this.next.text === '=' ? `To rule out a value, write "${key}!=value".` : '';
  }

  private expected(what: string, advice = ''): never {
    // At the end there is no character to point at, so the last token takes the blame.
    const { text, offset } = this.next.text ? this.next : this.previous;
    const message = this.next.text
      ? `Expected ${what}, but found "${text}".`
      : `Expected ${what} after "${text}".`;
    throw new Refusal({ message: `${message} ${advice}`.trimEnd(), offset, length: text.length });
  }

  private accept(text: string): boolean {
    if (this.next.text !== text) return false;
    this.index++;
    return true;
  }

  private atRequirementEnd(): boolean {
    return this.next.text === '' || this.next.text === ',';
  }

  private get next(): Token {
    return this.tokens[this.index] ?? { text: '', offset: 0, word: false };
  }

  private get previous(): Token {
    return this.tokens[this.index - 1]!;
  }
}

function integerError(text: string): SelectorError | undefined {
  if (/^\d+$/.test(text) && labelInteger(text) !== undefined) return labelValueError(text);
  const message = `">" and "<" need a whole number from 0 to 2^63 - 1, not "${text}".`;
  return { message, offset: 0, length: text.length };
}
