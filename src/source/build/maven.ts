import * as path from 'node:path';
import type { Files } from '../frontend';
import { unmergedMavenJar } from './maven-jar';
import { type Dependency, idOf, interpolator, type Module, type Value } from './module';
import { type Element, readXml } from './xml';

/** A POM with the parents that the workspace holds, nearest first. */
export interface Lineage {
  file: string;
  poms: Element[];
  /** The reference to a parent that the workspace lacks. */
  outsideParent?: Element;
  resolve: (value: Value | undefined) => Value | undefined;
}

/** Works out modules as Maven would, from the POMs in the workspace alone. */
export class Maven {
  private readonly poms = new Map<string, Element | undefined>();
  private readonly modules = new Map<string, Module | undefined>();
  private filesById?: Map<string, string[]>;

  constructor(private readonly files: Files) {}

  module(file: string): Module | undefined {
    if (!this.modules.has(file)) {
      // Entered first as unknown, so that BOMs that import each other end.
      this.modules.set(file, undefined);
      if (this.pom(file)) this.modules.set(file, this.evaluate(this.lineage(file)));
    }
    return this.modules.get(file);
  }

  private evaluate(lineage: Lineage): Module {
    const sections = lineage.poms.flatMap(activeSections);
    const declared = (at: string): Element[] => sections.flatMap((section) => section.all(at));
    const read = (element: Element): Dependency => readDependency(element, lineage);
    const management = declared('dependencyManagement/dependencies/dependency');
    const managed = management.filter((each) => each.textOf('scope') !== 'import').map(read);
    const boms: Dependency[] = [];
    for (const bom of management.filter((each) => each.textOf('scope') === 'import').map(read)) {
      const file = this.find(idOf(bom), lineage.file);
      const imported = file === undefined ? undefined : this.module(file);
      managed.push(...(imported?.managed ?? []));
      boms.push(...(imported?.boms ?? [bom]));
    }
    const parent = lineage.outsideParent && read(lineage.outsideParent);
    const dependencies = declared('dependencies/dependency').map((element) => {
      const own = read(element);
      const defaults = managed.find(
        ({ group, artifact }) => artifact === own.artifact && group === own.group,
      );
      return {
        ...own,
        version: element.first('version') ? own.version : defaults?.version,
        runtime: element.first('scope') ? own.runtime : (defaults?.runtime ?? true),
        excludes: own.excludes || defaults?.excludes,
      };
    });
    return {
      tool: 'maven',
      dependencies,
      managed,
      boms: parent ? [...boms, parent] : boms,
      uses: dependencies.flatMap((each) => (each.runtime && this.find(idOf(each), lineage.file)) || []),
      unseenParent: parent !== undefined && parent.group !== 'org.springframework.boot',
      unmergedJar: () => unmergedMavenJar(lineage, this.files),
    };
  }

  private lineage(file: string): Lineage {
    const poms: Element[] = [];
    for (let pom = this.pom(file); pom && !poms.includes(pom); pom = this.parentOf(pom)) poms.push(pom);
    const sections = poms.flatMap(activeSections);
    const resolve = interpolator(/\$\{([^}]*)\}/g, (name) => {
      const own = /^(?:project|pom)\.((?:parent\.)?(?:version|groupId|artifactId))$/.exec(name)?.[1];
      if (own) return (poms[0]!.first(own.replace('.', '/')) ?? poms[0]!.first(`parent/${own}`))?.value;
      return sections.flatMap((each) => each.all(`properties/${name}`).reverse())[0]?.value;
    });
    return { file, poms, outsideParent: poms.at(-1)!.first('parent'), resolve };
  }

  private parentOf(pom: Element): Element | undefined {
    const reference = pom.first('parent');
    if (!reference) return undefined;
    const { file } = pom.location;
    const id = coordinatesOf(reference);
    const target = path.resolve(path.dirname(file), reference.textOf('relativePath') || '..');
    const beside = this.pom(target.endsWith('.xml') ? target : path.join(target, 'pom.xml'));
    if (beside && coordinatesOf(beside) === id) return beside;
    const elsewhere = this.find(id, file);
    return elsewhere === undefined ? undefined : this.pom(elsewhere);
  }

  /** The POM with these coordinates; of several, the one nearest to `from`. */
  private find(id: string, from: string): string | undefined {
    if (!this.filesById) {
      this.filesById = new Map();
      for (const file of this.files.withSuffix(`${path.sep}pom.xml`)) {
        const pom = this.pom(file);
        const key = pom && coordinatesOf(pom);
        if (key) this.filesById.set(key, [...(this.filesById.get(key) ?? []), file]);
      }
    }
    const distance = (file: string): number => path.relative(from, file).split(path.sep).length;
    return this.filesById.get(id)?.toSorted((a, b) => distance(a) - distance(b))[0];
  }

  private pom(file: string): Element | undefined {
    if (!this.poms.has(file)) this.poms.set(file, readXml(this.files, file));
    return this.poms.get(file);
  }
}

/** The parts of a POM that count in a plain build, strongest first. */
function activeSections(pom: Element): Element[] {
  const profiles = pom.all('profiles/profile');
  return [...profiles.filter((each) => each.textOf('activation/activeByDefault') === 'true'), pom];
}

function coordinatesOf(element: Element): string {
  return `${element.textOf('groupId') ?? element.textOf('parent/groupId')}:${element.textOf('artifactId')}`;
}

function readDependency(element: Element, { resolve }: Lineage): Dependency {
  const valueOf = (name: string): Value | undefined => resolve(element.first(name)?.value);
  return {
    group: valueOf('groupId')?.text ?? '',
    artifact: valueOf('artifactId')?.text ?? '',
    version: valueOf('version'),
    runtime: ['compile', 'runtime'].includes(element.textOf('scope') ?? 'compile'),
    excludes: element.all('exclusions/exclusion').some((each) => /fabric8|\*/.test(each.markup)),
  };
}
