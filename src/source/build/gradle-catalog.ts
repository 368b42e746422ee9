import { parse } from 'smol-toml';
import { messageOf } from '../../model/errors';
import type { Files } from '../frontend';
import type { Dependency, Value } from './module';
import { SourceText } from '../source-text';

type Table = Record<string, unknown>;

export type Library = Omit<Dependency, 'runtime'>;

/** A Gradle version catalogue. Entries are asked for as scripts name them, with dots for `-` and `_`. */
export class Catalog {
  private constructor(
    private readonly source: SourceText,
    private readonly tables: Table,
  ) {}

  static read(files: Files, file: string): Catalog | undefined {
    const text = files.text(file);
    if (text === undefined) return undefined;
    try {
      return new Catalog(new SourceText(file, text), parse(text));
    } catch (error) {
      files.skip(file, `It cannot be read as TOML: ${messageOf(error).split('\n')[0]}`);
      return undefined;
    }
  }

  libraries(accessor: string): Library[] {
    if (!accessor.startsWith('bundles.')) return this.library(accessor);
    const [, members] = this.entry('bundles', accessor.slice('bundles.'.length));
    return Array.isArray(members) ? members.flatMap((member) => this.library(String(member))) : [];
  }

  version(accessor: string): Value | undefined {
    const [key, version] = this.entry('versions', accessor);
    return this.locate(key, version);
  }

  pluginId(accessor: string): string | undefined {
    const [, plugin] = this.entry('plugins', accessor);
    return asString(plugin)?.split(':')[0] ?? asString(asTable(plugin).id);
  }

  private library(accessor: string): Library[] {
    const [key, entry] = this.entry('libraries', accessor);
    const table = asTable(entry);
    const notation = asString(entry) ?? asString(table.module);
    const [group, artifact, inline] = notation?.split(':') ?? [asString(table.group), asString(table.name)];
    if (!group || !artifact) return [];
    const reference = asString(asTable(table.version).ref);
    const version = reference ? this.version(reference) : this.locate(key, inline ?? table.version);
    return [{ group, artifact, version }];
  }

  private entry(table: string, accessor: string): [string, unknown] {
    const dotted = (name: string): string => name.replace(/[-_]/g, '.');
    const entries = Object.entries(asTable(this.tables[table]));
    return entries.find(([key]) => dotted(key) === dotted(accessor)) ?? ['', undefined];
  }

  /** The parser keeps no positions, so the version is looked for on the line of its key. */
  private locate(key: string, version: unknown): Value | undefined {
    const { strictly, require, prefer } = asTable(version);
    const text = asString(version) ?? asString(prefer ?? strictly ?? require);
    if (!text) return undefined;
    for (const { 0: line, 1: name, index } of this.source.text.matchAll(
      /^[ \t]*"?([\w.-]+)"?[ \t]*=[^#\n]*/gm,
    )) {
      const at = name === key ? line.indexOf(text, line.indexOf('=')) : -1;
      if (at >= 0) return this.source.value(index + at, index + at + text.length);
    }
    return { text, location: this.source.location(0, 0), verbatim: false };
  }
}

function asTable(value: unknown): Table {
  return typeof value === 'object' && value !== null ? (value as Table) : {};
}

function asString(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}
