import type { ParseResult, Requirement, Selector, SelectorError } from './types';

/** Checks the grammar alone. Which fields can be selected depends on the kind, and only its server knows. */
export function parseFieldSelector(text: string): ParseResult {
  const requirements: Requirement[] = [];
  for (const { 0: term, index: offset } of text.matchAll(/(?:[^\\,]|\\.?)+/gs)) {
    const parsed = parseTerm(term);
    if ('message' in parsed) return { ok: false, error: { ...parsed, offset: offset + parsed.offset } };
    // The server drops a term with neither field nor value.
    if (parsed.key || parsed.values[0]) requirements.push({ ...parsed, offset });
  }
  return { ok: true, selector: { grammar: 'field', requirements } };
}

/** Whether an object, as JSON, meets a field selector. A field that is not set equals the empty string. */
export function matchesFields(selector: Selector, object: unknown): boolean {
  return selector.requirements.every(
    ({ key, operator, values }) => (fieldValue(object, key) === values[0]) === (operator === '='),
  );
}

function parseTerm(term: string): Requirement | SelectorError {
  const operator = /!=|==|=/.exec(term);
  if (!operator) {
    const message = `"${term}" compares nothing. A field selector has only "field=value" and "field!=value".`;
    return { message, offset: 0, length: term.length };
  }
  const start = operator.index + operator[0].length;
  const value = term.slice(start);
  for (const { 0: found, index } of value.matchAll(/\\.?|[=,]/gsu)) {
    if (/^\\[\\,=]$/.test(found)) continue;
    const message = found.startsWith('\\')
      ? 'In a field selector, "\\" may stand only before "\\", "," or "=".'
      : `In a field selector's value, "${found}" must be written "\\${found}".`;
    return { message, offset: start + index, length: found.length };
  }
  return {
    key: term.slice(0, operator.index),
    operator: operator[0] === '!=' ? '!=' : '=',
    values: [value.replace(/\\(.)/g, '$1')],
    offset: 0,
    length: term.length,
  };
}

/** Built-in fields whose selector name is not their path. */
const aliases = new Map([
  ['spec.host', 'spec.nodeName'],
  ['status.successful', 'status.succeeded'],
]);

/** Built-in fields that JSON leaves out when they are false. */
const flags = new Set(['spec.hostNetwork', 'spec.unschedulable']);

function fieldValue(object: unknown, field: string): string {
  const alias = aliases.get(field);
  return valueAt(object, field) ?? (alias && valueAt(object, alias)) ?? (flags.has(field) ? 'false' : '');
}

function valueAt(object: unknown, field: string): string | undefined {
  let value = object;
  for (const name of field.split('.')) {
    if (typeof value !== 'object' || value === null || !Object.hasOwn(value, name)) return undefined;
    value = (value as Record<string, unknown>)[name];
  }
  const scalar = typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean';
  return scalar ? String(value) : undefined;
}
