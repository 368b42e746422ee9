import { setFlagsFromString } from 'node:v8';

/**
 * For a process that checks source. Left to inline the evaluator into itself, the compiler takes as long as a check,
 * and starts again whenever an edit leads to a new path.
 */
export function tuneCompiler(): void {
  setFlagsFromString('--no-turbo-inlining');
  setFlagsFromString('--always-sparkplug');
}
