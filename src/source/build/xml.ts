import { type XMLMetaData, XMLParser } from 'fast-xml-parser';
import { messageOf } from '../../model/errors';
import type { Edit } from '../../model/finding';
import type { Location } from '../../model/location';
import type { Files } from '../frontend';
import type { Value } from './module';
import { SourceText } from '../source-text';

type Parsed = Record<string | symbol, unknown>;

const parser = new XMLParser({
  preserveOrder: true,
  captureMetaData: true,
  parseTagValue: false,
  processEntities: false,
  ignorePiTags: true,
});
const metadata = XMLParser.getMetaDataSymbol() as symbol;

/** An edit to one build file has them all read again; this saves parsing the others. */
const parsedByWorkspace = new WeakMap<Files, Map<string, { text: string; root?: Element }>>();

/** The root element. A file that is not well-formed is reported as skipped, since half of a build misleads. */
export function readXml(files: Files, file: string): Element | undefined {
  const text = files.text(file);
  if (text === undefined) return undefined;
  const parsed = parsedByWorkspace.get(files) ?? new Map<string, { text: string; root?: Element }>();
  parsedByWorkspace.set(files, parsed);
  if (parsed.get(file)?.text === text) return parsed.get(file)!.root;
  try {
    const [root] = elementsOf(parser.parse(text, true) as Parsed[], new SourceText(file, text));
    parsed.set(file, { text, root });
    return root;
  } catch (error) {
    files.skip(file, `It cannot be read as XML: ${messageOf(error)}`);
    return undefined;
  }
}

export class Element {
  readonly name: string;
  readonly children: Element[];
  readonly text: string;
  private readonly start: number;
  private readonly end: number;
  private keptValue?: Value;

  constructor(
    parsed: Parsed,
    private readonly source: SourceText,
  ) {
    this.name = Object.keys(parsed)[0]!;
    const content = parsed[this.name] as Parsed[];
    this.children = elementsOf(content, source);
    this.text = content.map((each) => (each['#text'] as string | undefined) ?? '').join('');
    const { startIndex = 0, endIndex = startIndex } = parsed[metadata] as XMLMetaData;
    this.start = startIndex;
    this.end = endIndex;
  }

  /** The elements at a path such as `build/plugins/plugin`. */
  all(path: string): Element[] {
    const slash = path.indexOf('/');
    if (slash < 0) return this.children.filter(({ name }) => name === path);
    return this.all(path.slice(0, slash)).flatMap((child) => child.all(path.slice(slash + 1)));
  }

  first(path: string): Element | undefined {
    return this.all(path)[0];
  }

  textOf(path: string): string | undefined {
    return this.first(path)?.text;
  }

  /** The element as written, less its comments. */
  get markup(): string {
    return this.source.text.slice(this.start, this.end).replace(/<!--.*?-->/gs, '');
  }

  get location(): Location {
    return this.source.location(this.start, this.end);
  }

  /** Kept, since a parent's elements are read again for each of its modules. */
  get value(): Value {
    return (this.keptValue ??= this.readValue());
  }

  private readValue(): Value {
    const contentStart = this.source.text.indexOf('>', this.start) + 1;
    const at = this.source.text.slice(contentStart, this.end).indexOf(this.text);
    if (at < 0) return { text: this.text, location: this.location, verbatim: false };
    return this.source.value(contentStart + at, contentStart + at + this.text.length);
  }

  /** Puts markup in this element's place. A tab in it stands for one level of indentation. */
  replace(markup: string): Edit {
    return this.source.edit(this.start, this.end, markup, this.source.indentAt(this.start));
  }

  /** Adds markup as the last child. */
  append(markup: string): Edit {
    const last = this.children.at(-1);
    if (!last) return this.replace(wrap(this.name, markup));
    return this.source.edit(last.end, last.end, `\n${markup}`, this.source.indentAt(last.start));
  }
}

/** Markup inside elements, given as a path from the outermost. */
export function wrap(path: string, markup: string): string {
  return path
    .split('/')
    .reduceRight((inner, name) => `<${name}>\n\t${inner.replaceAll('\n', '\n\t')}\n</${name}>`, markup);
}

function elementsOf(content: Parsed[], source: SourceText): Element[] {
  return content.filter((each) => metadata in each).map((each) => new Element(each, source));
}
