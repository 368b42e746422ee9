import type { SelectorError } from './types';

const MAX_NAME = 63;
const MAX_PREFIX = 253;

/** What is wrong with a label key, with an offset into the key. */
export function labelKeyError(key: string): SelectorError | undefined {
  const slash = key.indexOf('/');
  const secondSlash = key.indexOf('/', slash + 1);
  if (secondSlash >= 0)
    return { message: 'A label key may hold only one "/".', offset: secondSlash, length: 1 };
  const prefixProblem = slash >= 0 && prefixError(key.slice(0, slash));
  if (prefixProblem) return prefixProblem;
  const name = key.slice(slash + 1);
  if (!name)
    return {
      message: 'The label key has no name.',
      offset: Math.max(slash, 0),
      length: Math.min(key.length, 1),
    };
  const error = nameError(name, 'key');
  return error && { ...error, offset: error.offset + slash + 1 };
}

/** What is wrong with a label value, with an offset into the value. */
export function labelValueError(value: string): SelectorError | undefined {
  return value ? nameError(value, 'value') : undefined;
}

/** The number that `>` and `<` compare: a signed decimal of 64 bits. */
export function labelInteger(value: string): bigint | undefined {
  if (!/^[+-]?\d+$/.test(value)) return undefined;
  const number = BigInt(value);
  return BigInt.asIntN(64, number) === number ? number : undefined;
}

function nameError(name: string, role: 'key' | 'value'): SelectorError | undefined {
  const stray = /[^\w.-]/u.exec(name);
  if (stray) {
    const advice = adviceFor(stray[0]) ?? 'Use letters, digits, "-", "_" and ".".';
    return at(stray, `A label ${role} may not hold ${showCharacter(stray[0])}. ${advice}`);
  }
  const edge = /^[_.-]|[_.-]$/.exec(name);
  if (edge) return at(edge, `A label ${role} must begin and end with a letter or digit, not "${edge[0]}".`);
  return tooLong(name, MAX_NAME, role === 'key' ? "A label key's name" : 'A label value');
}

function prefixError(prefix: string): SelectorError | undefined {
  if (!prefix) return { message: 'The label key has no prefix before its "/".', offset: 0, length: 1 };
  const stray =
    /[^a-z0-9.-]/u.exec(prefix) ?? /(?<![a-z0-9])\.|\.$|(?<![a-z0-9-])-|-(?![a-z0-9-])/.exec(prefix);
  if (!stray) return tooLong(prefix, MAX_PREFIX, "A label key's prefix");
  const rule = 'The prefix of a label key must be a lower-case domain name, such as "example.com"';
  return at(stray, `${rule}; ${showCharacter(stray[0])} may not stand here.`);
}

function tooLong(text: string, limit: number, what: string): SelectorError | undefined {
  if (text.length <= limit) return undefined;
  const message = `${what} may have ${limit} characters, and this one has ${text.length}.`;
  return { message, offset: limit, length: text.length - limit };
}

function adviceFor(character: string): string | undefined {
  if (character === ':') return 'To compare a key with a value, write "key=value".';
  if (';&'.includes(character)) return 'Join requirements with ",".';
  if (character === '|') return 'For one of several values, write "key in (a,b)".';
  if (character === '*') return 'There are no wildcards; a key by itself matches any value.';
  if (`"'“”‘’{}`.includes(character)) return 'A selector has no quotes or braces.';
  return undefined;
}

function at(match: RegExpExecArray, message: string): SelectorError {
  return { message, offset: match.index, length: match[0].length };
}

function showCharacter(character: string): string {
  if (character === '"') return 'a quotation mark';
  if (/^[\p{L}\p{N}\p{P}\p{S}]$/u.test(character)) return `"${character}"`;
  return `the character U+${character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0')}`;
}
