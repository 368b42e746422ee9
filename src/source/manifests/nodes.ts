// Reads YAML nodes. A key may occur twice, since both branches of a template are taken.
import { type Document, isAlias, isMap, isScalar, isSeq, type Node, parseDocument, type Scalar } from 'yaml';

export interface Parsed {
  document: Document;
  /** The document's own text, and where that starts in its file's. */
  text: string;
  start: number;
}

/** The documents whose text is wanted. The others, often megabytes of schema, are not parsed. */
export function documentsIn(text: string, wanted: (text: string) => string | false): Parsed[] {
  let next = 0;
  return text.split(/^(?=---(?:\s|$))/m).flatMap((whole) => {
    const start = next;
    next += whole.length;
    const part = wanted(whole);
    if (part === false) return [];
    const options = { uniqueKeys: false, keepSourceTokens: true, schema: 'failsafe', prettyErrors: false };
    return [{ document: parseDocument(part, options), text: part, start }];
  });
}

/** The values under a path of keys. */
export function at(parsed: Parsed, node: unknown, ...keys: string[]): Node[] {
  const resolved = isAlias(node) ? node.resolve(parsed.document) : (node as Node | null | undefined);
  const [key, ...rest] = keys;
  if (!resolved) return [];
  if (key === undefined) return [resolved];

  const own = valuesOf(resolved, key);
  const merged = (): unknown[] =>
    valuesOf(resolved, '<<')
      .flatMap((value) => (isSeq(value) ? value.items : [value]))
      .flatMap((value) => at(parsed, value))
      .flatMap((map) => valuesOf(map, key))
      .slice(0, 1);
  return (own.length > 0 ? own : merged()).flatMap((value) => at(parsed, value, ...rest));
}

function valuesOf(map: Node, key: string): unknown[] {
  const pairs = isMap(map) ? map.items : [];
  return pairs.filter((pair) => isScalar(pair.key) && pair.key.value === key).map(({ value }) => value);
}

/** The items of the lists under a path of keys. */
export function itemsAt(parsed: Parsed, node: unknown, ...keys: string[]): Node[] {
  return at(parsed, node, ...keys).flatMap((list) =>
    isSeq(list) ? list.items.flatMap((item) => at(parsed, item)) : [],
  );
}

export function textsAt(parsed: Parsed, node: unknown, ...keys: string[]): string[] {
  return at(parsed, node, ...keys).flatMap((each) => (isScalar(each) ? textOf(each) : []));
}

/** Under the failsafe schema, a scalar is a string or is empty. */
export function textOf({ value }: Scalar): string {
  return typeof value === 'string' ? value : '';
}
