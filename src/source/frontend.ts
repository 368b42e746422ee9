import type { Build } from '../model/build';
import type { Wiring } from '../model/wiring';

/** The workspace as a front end sees it: unsaved edits included, ignored files left out. Paths are absolute. */
export interface Files {
  /** Every file whose name ends so, such as `.java`. */
  withSuffix(suffix: string): readonly string[];
  /** Undefined for a file that is absent, or past a limit and reported as skipped. */
  text(file: string): string | undefined;
  /** Reports a file that the front end had to leave out, so that the user hears of it. */
  skip(file: string, reason: string): void;
  /** The build of the module that holds the file. */
  buildOf(file: string): Build | undefined;
  /** Throws `Outdated` if a newer edit is waiting. Long work calls it often, and keeps nothing that is half done. */
  checkpoint(): void;
}

export class Outdated extends Error {}

/** Turns one language's source into wiring. It keeps what it has parsed until told that a file changed. */
export interface Frontend {
  wiring(): Wiring;
  /** The file was edited, created or deleted. It may be of any type. */
  changed(file: string): void;
  dispose(): void;
}
