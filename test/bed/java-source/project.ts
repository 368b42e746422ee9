import { TextDocument } from 'vscode-languageserver-textdocument';
import type { Finding, Fix } from '../../../src/model/finding';
import type { Location } from '../../../src/model/location';
import type { Wiring } from '../../../src/model/wiring';
import { checkWiring } from '../../../src/rules/engine/source';
import type { Files, Frontend } from '../../../src/source/frontend';
import { createJavaFrontend } from '../../../src/source/java';
import { withoutCrash } from '../no-crash';
import { type Example, filesOf, josdkOf } from './examples';

/** An example in memory, under the real front end and the real rules. */
export class ExampleProject implements Files {
  readonly texts = new Map<string, string>();
  readonly skipped = new Map<string, string>();
  /** The stretches that were marked in the example. */
  readonly marks: Location[] = [];
  /** Every file that was read, once for each reading. */
  readonly reads: string[] = [];
  private frontend!: Frontend;

  private constructor(private readonly example: Example) {
    for (const [file, marked] of filesOf(example)) {
      this.texts.set(file, marked.replace(/[«»]/g, ''));
      [...marked.matchAll(/«([^»]*)»/g)].forEach(({ index, 1: inside }, before) => {
        const [start, end] = [0, inside.length].map((shift) =>
          this.document(file).positionAt(index - 2 * before + shift),
        );
        this.marks.push({ file, range: { start, end } });
      });
    }
  }

  static async open(example: Example | string): Promise<ExampleProject> {
    const project = new ExampleProject(typeof example === 'string' ? { code: example } : example);
    project.frontend = await createJavaFrontend(project);
    return project;
  }

  withSuffix(suffix: string) {
    return [...this.texts.keys()].filter((file) => file.endsWith(suffix));
  }

  text(file: string) {
    this.reads.push(file);
    return this.texts.get(file);
  }

  skip(file: string, reason: string) {
    this.skipped.set(file, reason);
  }

  checkpoint() {}

  buildOf() {
    const { josdk, versions = {}, host } = this.example;
    return josdk === null && !host
      ? undefined
      : { file: '/operator/pom.xml', josdkVersion: josdkOf(this.example), versions, host };
  }

  get wiring(): Wiring {
    return withoutCrash(this.frontend.wiring());
  }

  get findings(): Finding[] {
    return checkWiring(this.wiring);
  }

  write(file: string, text: string | undefined): void {
    if (text === undefined) this.texts.delete(file);
    else this.texts.set(file, text);
    this.frontend.changed(file);
  }

  apply({ edits }: Fix): void {
    for (const file of new Set(edits.map((edit) => edit.file))) {
      const own = edits.filter((edit) => edit.file === file);
      this.write(file, TextDocument.applyEdits(this.document(file), own));
    }
  }

  textAt({ file, range }: Location): string {
    return this.document(file).getText(range);
  }

  private document(file: string): TextDocument {
    return TextDocument.create(file, 'java', 0, this.texts.get(file)!);
  }
}
