import * as path from 'node:path';
import type { Files } from '../frontend';
import { isWithin, upFrom } from '../workspace/paths';
import { Catalog, type Library } from './gradle-catalog';
import { unmergedGradleJar } from './gradle-jar';
import { Script } from './gradle-script';
import { type Dependency, interpolator, type Module, type Value } from './module';
import { SourceText } from '../source-text';

const SHARED_BLOCKS = 'allprojects|subprojects';

/** `implementation …`, and the like, with the rest of the line or a list that goes on over several. */
const declaration =
  /\b(?<configuration>api|implementation|compile|runtimeOnly|compileOnly|mavenBom|force|\w+(?:Implementation|Api|RuntimeOnly|CompileOnly))\b(?<rest>(?:[(,]\s*|[^\n;])*)/;

const notations = [
  /["'](?<group>[\w.${}-]+):(?<artifact>[\w.${}-]+)(?::(?<version>(?:\$\{[^}\n]*\}|(?!\$\{)[^"':@!\n])*))?[^"'\n]*["'](?:\s*\+\s*(?<variable>[\w.]+))?/,
  /\bgroup\s*[:=]\s*["'](?<group>[^"'\n]+)["']\s*,\s*name\s*[:=]\s*["'](?<artifact>[^"'\n]+)["'](?:\s*,\s*version\s*[:=]\s*(?:["'](?<version>[^"'\n]+)["']|(?<variable>[\w.]+)))?/,
  /\b(?<catalog>\w*[lL]ibs|deps)\.(?<accessor>[\w.]+)/,
];

const assignments = [
  /\b(?<name>\w+)(?:\s*:\s*String)?\s*(?:=|by\s+extra\s*\()\s*["'](?<value>[^"'\n]*)["']/,
  /(?:\bset\s*\(|\[)\s*["'](?<name>[\w.]+)["']\s*(?:,|\]\s*=)\s*["'](?<value>[^"'\n]*)["']/,
  /\b(?<name>\w+)\s*:\s*["'](?<value>\d[^"'\n]*)["']/,
];

/** Reads the declarative forms of Gradle scripts. What a script computes stays unknown. */
export class Gradle {
  private readonly modules = new Map<string, Module | undefined>();

  constructor(private readonly files: Files) {}

  module(file: string): Module | undefined {
    if (!this.modules.has(file)) this.modules.set(file, this.evaluate(file));
    return this.modules.get(file);
  }

  private evaluate(file: string): Module | undefined {
    const own = this.script(file);
    if (!own) return undefined;
    const above = upFrom(path.dirname(file));
    const top = above.findIndex((folder) => this.scriptIn(folder, 'settings'));
    const folders = top < 0 ? above : above.slice(0, top + 1);
    const root = above[Math.max(top, 0)]!;
    const outer = folders.slice(1).flatMap((folder) => this.scriptIn(folder, 'build') ?? []);
    const applied = [
      own.without('subprojects|buildscript'),
      ...this.conventionsOf(own, root),
      ...outer.map((script) => script.within(SHARED_BLOCKS)),
    ];
    const catalog = (name: string): Catalog | undefined =>
      Catalog.read(this.files, path.join(root, 'gradle', `${name}.versions.toml`));
    const variables = this.variables([own, ...applied, ...outer], folders);
    const resolve = interpolator(/\$\{([^}]*)\}|\$([\w.]*\w)/g, (expression) => {
      const [, name, accessor] = /^(\w+)\.versions\.([\w.]+?)(?:\.get\(\))?$/.exec(expression) ?? [];
      const fromCatalog = name && accessor ? catalog(name)?.version(accessor) : undefined;
      const variable = /["']([\w.]+)["']|(\w+)$/.exec(expression);
      return fromCatalog ?? variables.get(variable?.[1] ?? variable?.[2] ?? '');
    });

    const module: Module = {
      tool: 'gradle',
      dependencies: [],
      managed: [],
      boms: [],
      uses: [],
      unmergedJar: () =>
        unmergedGradleJar(applied, [own, ...outer, ...this.helperScripts(root)], catalog('libs')),
    };
    for (const script of applied) {
      for (const match of script.find(declaration)) {
        const { configuration, rest } = match.groups as { configuration: string; rest: string };
        const runtime = /^(api|implementation|compile|runtimeOnly|mavenBom|force)$/.test(configuration);
        const isBom = configuration === 'mavenBom' || /\b(enforcedP|p)latform\b/.test(rest);
        const list = isBom ? module.boms : configuration === 'force' ? module.managed : module.dependencies;
        const libraries = librariesIn(script, match, resolve, catalog);
        list.push(...libraries.map((library): Dependency => ({ ...library, runtime })));
        const project = /\bproject\s*\(\s*(?:path\s*[:=]\s*)?["']([\w:.-]+)["']/.exec(rest)?.[1];
        const used = runtime && project && this.scriptIn(path.join(root, ...project.split(':')), 'build');
        if (used) module.uses.push(used.source.path);
      }
    }
    return module;
  }

  /** The nearest definition of each name. A name that one script sets to two values is left unknown. */
  private variables(scripts: Script[], folders: string[]): Map<string, Value | undefined> {
    const variables = new Map<string, Value | undefined>();
    for (const folder of folders.toReversed()) {
      const file = path.join(folder, 'gradle.properties');
      const source = new SourceText(file, this.files.text(file) ?? '');
      for (const match of source.text.matchAll(/^[ \t]*([\w.-]+)[ \t]*[=:][ \t]*(\S+)/dgm))
        variables.set(match[1]!, source.value(...match.indices![2]!));
    }
    for (const script of scripts.toReversed()) {
      const seen = new Map<string, string>();
      for (const match of assignments.flatMap((pattern) => script.find(pattern))) {
        const { name, value } = match.groups as { name: string; value: string };
        variables.set(name, (seen.get(name) ?? value) === value ? script.group(match, 'value') : undefined);
        seen.set(name, value);
      }
    }
    return variables;
  }

  /** The scripts that this one applies by name: convention plugins, and `apply from`. */
  private conventionsOf(script: Script, root: string): Script[] {
    return this.helperScripts(root).filter(({ source }) => {
      const name = path.basename(source.path);
      const id = name.replace(/\.gradle(\.kts)?$/, '');
      return [name, `"${id}"`, `'${id}'`, `\`${id}\``].some((mention) => script.code.includes(mention));
    });
  }

  private helperScripts(root: string): Script[] {
    return [...this.files.withSuffix('.gradle'), ...this.files.withSuffix('.gradle.kts')]
      .filter((file) => isWithin(root, file) && !/^(build|settings)\.gradle/.test(path.basename(file)))
      .flatMap((file) => this.script(file) ?? []);
  }

  private scriptIn(folder: string, name: 'build' | 'settings'): Script | undefined {
    const file = path.join(folder, `${name}.gradle`);
    return this.script(file) ?? this.script(`${file}.kts`);
  }

  private script(file: string): Script | undefined {
    const text = this.files.text(file);
    return text === undefined ? undefined : Script.of(file, text);
  }
}

function librariesIn(
  script: Script,
  statement: RegExpExecArray,
  resolve: (value: Value | undefined) => Value | undefined,
  catalog: (name: string) => Catalog | undefined,
): Library[] {
  const matches = notations.flatMap((pattern) => [...statement[0].matchAll(new RegExp(pattern, 'dg'))]);
  return matches.flatMap((match) => {
    const part = (name: string): Value | undefined => {
      const span = match.indices?.groups?.[name];
      return span && script.source.value(statement.index + span[0], statement.index + span[1]);
    };
    const { catalog: name, accessor } = match.groups!;
    if (name && accessor) return catalog(name)?.libraries(accessor.replace(/\.(get|asProvider)$/, '')) ?? [];
    const variable = part('variable');
    return {
      group: resolve(part('group'))?.text ?? '',
      artifact: resolve(part('artifact'))?.text ?? '',
      version: resolve(variable ? { ...variable, text: `$${variable.text}` } : part('version')),
    };
  });
}
