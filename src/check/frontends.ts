import type { Finding } from '../model/finding';
import type { Wiring } from '../model/wiring';
import { combineWirings } from '../model/wiring-combine';
import { checkWiring } from '../rules/engine/source';
import type { Files, Frontend } from '../source/frontend';
import { createGoFrontend } from '../source/go';
import { createJavaFrontend } from '../source/java';
import { createUnreadFrontend } from '../source/other-languages';

const languages: { suffix: string; create(files: Files): Frontend | Promise<Frontend> }[] = [
  { suffix: '.java', create: createJavaFrontend },
  { suffix: '.go', create: createGoFrontend },
  ...Object.entries({ '.kt': 'Kotlin', '.scala': 'Scala', '.groovy': 'Groovy' }).map(([suffix, name]) => ({
    suffix,
    create: (files: Files) => createUnreadFrontend(files, suffix, name),
  })),
];

/** The front ends of the languages that a workspace holds. Each starts when its first file appears. */
export class Frontends {
  private readonly started = new Map<string, Frontend>();
  private starting = Promise.resolve();
  private result?: { wiring: Wiring; findings: Finding[] };

  constructor(private readonly files: Files) {}

  /** Resolves once `current` covers every language that is present. */
  ready(): Promise<void> {
    const start = (): Promise<void> => this.startMissing();
    return (this.starting = this.starting.then(start, start));
  }

  get current(): { wiring: Wiring; findings: Finding[] } {
    if (!this.result) {
      const wirings = [...this.started.values()].map((frontend) => frontend.wiring());
      this.result = {
        wiring: combineWirings(wirings),
        findings: wirings.flatMap((wiring) => checkWiring(wiring)),
      };
    }
    return this.result;
  }

  changed(file: string): void {
    this.result = undefined;
    for (const frontend of this.started.values()) frontend.changed(file);
  }

  /** Runs the action while some files have another text for a moment. What was current before is so again after. */
  meanwhile<T>(files: readonly string[], action: () => T, restore: () => void): T {
    const { result } = this;
    for (const file of files) this.changed(file);
    try {
      return action();
    } finally {
      restore();
      for (const file of files) this.changed(file);
      this.result = result;
    }
  }

  dispose(): void {
    for (const frontend of this.started.values()) frontend.dispose();
    this.started.clear();
    this.result = undefined;
  }

  private async startMissing(): Promise<void> {
    for (const language of languages) {
      if (this.started.has(language.suffix) || this.files.withSuffix(language.suffix).length === 0) continue;
      this.started.set(language.suffix, await language.create(this.files));
      this.result = undefined;
    }
  }
}
