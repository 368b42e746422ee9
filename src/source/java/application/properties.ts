// The application.properties and application.yaml files of a Quarkus or Spring module, as flat lists of keys.
import * as path from 'node:path';
import { Pair, parseLines } from 'dot-properties';
import { isAlias, isMap, isScalar, isSeq, parseAllDocuments, type Document } from 'yaml';
import type { Location } from '../../../model/location';
import type { Gap } from '../../../model/wiring';
import type { Files } from '../../frontend';
import { SourceText } from '../../source-text';

/** A stretch of a key or a value. Unless it is `verbatim`, escapes or line breaks keep its offsets from the file's. */
export interface Written {
  text: string;
  source: SourceText;
  start: number;
  end: number;
  verbatim: boolean;
}

export interface Property {
  /** Without its profile. An element of a YAML list ends in its index, as in `namespaces[0]`. */
  key: string;
  /** The key as it is written: one part, or in YAML one for each level. */
  keyParts: Written[];
  value: Written;
  /** It applies while one of these is active; empty when it always does. */
  profiles: string[];
}

export interface Application {
  /** In the order of the files' names, and then as written. */
  properties: Property[];
  gaps: Gap[];
}

const FILE_NAME = /^application(?:-([\w-]+))?\.(?:properties|ya?ml)$/;
const ACTIVATION = /^spring\.(config\.activate\.on-profile|profiles)$/;
const MAX_DEPTH = 32;
const MAX_PROPERTIES = 20_000;

export function isApplicationFile(file: string): boolean {
  return FILE_NAME.test(path.basename(file));
}

/** `folder` is the module's. */
export function readApplication(files: Files, folder: string): Application {
  const resources = path.join(folder, 'src', 'main', 'resources');
  const application: Application = { properties: [], gaps: [] };
  for (const file of ['.properties', '.yaml', '.yml'].flatMap((suffix) => files.withSuffix(suffix))) {
    const text = path.dirname(file) === resources && isApplicationFile(file) ? files.text(file) : undefined;
    if (text === undefined) continue;
    const source = new SourceText(file, text);
    const ofFile = FILE_NAME.exec(path.basename(file))![1];
    for (const document of file.endsWith('.properties')
      ? linesIn(source)
      : treesIn(source, application.gaps)) {
      const activation = document.find(({ key }) => ACTIVATION.test(key))?.value.text ?? ofFile;
      for (const entry of document) {
        const [, prefix = activation, key = entry.key] = /^%([^.]+)\.(.*)$/s.exec(entry.key) ?? [];
        application.properties.push({ ...entry, key, profiles: prefix?.split(/\s*[,|]\s*/) ?? [] });
      }
    }
  }
  return application;
}

/** The part of a text between two of its offsets. */
export function within(written: Written, from: number, to: number): Written {
  const { text, start, verbatim } = written;
  return {
    ...written,
    text: text.slice(from, to),
    ...(verbatim && { start: start + from, end: start + to }),
  };
}

export function locationOf({ source, start, end }: Written): Location {
  return source.location(start, end);
}

type Entry = Omit<Property, 'profiles'>;

function writtenAt(source: SourceText, text: string, from: number, to: number): Written {
  const offset = source.text.slice(from, to).indexOf(text);
  const verbatim = offset >= 0;
  return {
    text,
    source,
    verbatim,
    start: verbatim ? from + offset : from,
    end: verbatim ? from + offset + text.length : to,
  };
}

/** Spring starts a new document at a line of `#---`. */
function linesIn(source: SourceText): Entry[][] {
  const documents: Entry[][] = [[]];
  for (const node of parseLines(source.text, true)) {
    const [keyStart, keyEnd, start = keyEnd, end = keyEnd] = node.range;
    if (node instanceof Pair) {
      const keyParts = [writtenAt(source, node.key, keyStart, keyEnd)];
      documents.at(-1)!.push({ key: node.key, keyParts, value: writtenAt(source, node.value, start, end) });
    } else if (/^[#!]---\s*$/.test(source.text.slice(keyStart, keyEnd))) documents.push([]);
  }
  return documents;
}

function treesIn(source: SourceText, gaps: Gap[]): Entry[][] {
  // Maven fills in `@name@` before the file is read as YAML, in which no value may begin so.
  const text = source.text.replace(/@([\w.-]+)@/g, (_, name: string) => `\${${name.slice(1)}}`);
  const filled = new SourceText(source.path, text);
  return parseAllDocuments(text, { schema: 'failsafe', uniqueKeys: false }).map((document) => {
    const entries: Entry[] = [];
    const [error] = document.errors;
    if (!error && flatten(filled, document, document.contents, '', [], entries)) return entries;
    const location = source.location(error?.pos[0] ?? 0);
    const fault = error
      ? `a syntax error at line ${location.range.start.line + 1}`
      : 'too many keys, or nests too deeply';
    gaps.push({
      cause: error ? 'syntax' : 'budget',
      message: `${path.basename(source.path)} has ${fault}.`,
      location,
    });
    return [];
  });
}

/** False once a limit is passed, which an alias that holds itself does too. */
function flatten(
  source: SourceText,
  document: Document,
  node: unknown,
  key: string,
  keyParts: Written[],
  entries: Entry[],
  depth = 0,
): boolean {
  if (depth > MAX_DEPTH || entries.length > MAX_PROPERTIES) return false;
  const into = (child: unknown, name: string, parts = keyParts): boolean =>
    flatten(source, document, child, name, parts, entries, depth + 1);
  const written = (scalar: { value: unknown; range?: number[] | null }): Written =>
    writtenAt(
      source,
      typeof scalar.value === 'string' ? scalar.value : '',
      scalar.range?.[0] ?? 0,
      scalar.range?.[1] ?? 0,
    );
  if (isAlias(node)) return into(node.resolve(document), key);
  if (isSeq(node) && node.items.length > 0)
    return node.items.every((item, index) => into(item, `${key}[${index}]`));
  if (isMap(node) && node.items.length > 0) {
    return node.items.every((pair) => {
      const part = written(isScalar(pair.key) ? pair.key : { value: '' });
      if (part.text === '<<') return into(pair.value, key);
      return into(pair.value, key ? `${key}.${part.text}` : part.text, [...keyParts, part]);
    });
  }
  const last = keyParts.at(-1);
  entries.push({
    key,
    keyParts,
    value: isScalar(node) ? written(node) : writtenAt(source, '', last?.end ?? 0, last?.end ?? 0),
  });
  return true;
}
