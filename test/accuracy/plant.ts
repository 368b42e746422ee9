// Faults to plant in an operator's source. They are found by pattern, without the evaluator that they test.
import type { RuleId } from '../../src/model/finding';
import type { Files, Frontend } from '../../src/source/frontend';

export interface Plant {
  name: string;
  rule: RuleId;
  /** Each match is one place for the fault. */
  site: RegExp;
  replace(match: RegExpExecArray): string;
  /** Rules out places where the change would be no fault. `all` is the language's `context`. */
  applies?(text: string, match: RegExpExecArray, all: string): boolean;
}

export interface Language {
  suffix: string;
  createFrontend(files: Files): Promise<Frontend>;
  plants: Plant[];
  /** The most places for one fault in one project. They are taken at even steps. */
  places: number;
  /** Whether faults are planted in this file. Its path is relative to the project, with slashes. */
  isOperator(file: string, text: string, root: string): boolean;
  /** What a plant may want to know of the other files. */
  context(texts: string[]): string;
  /** Adds what the planted code needs, without moving a line. */
  complete?(text: string): string;
}

export const pattern = (source: string, flags = '') => new RegExp(source, `g${flags}`);
export const misspell = ([whole]: RegExpExecArray) => `${whole} + "x"`;
