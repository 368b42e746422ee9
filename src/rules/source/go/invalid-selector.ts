import type { GoModuleWiring, LabelTerm } from '../../../model/wiring-go';
import { labelKeyError, labelValueError } from '../../../model/selector';
import type { Fault } from './common';

/** The fewest and the most values that each operator takes. */
const arities = {
  requirement: {
    in: [1, Infinity],
    notin: [1, Infinity],
    '=': [1, 1],
    '==': [1, 1],
    '!=': [1, 1],
    gt: [1, 1],
    lt: [1, 1],
    exists: [0, 0],
    '!': [0, 0],
  },
  expression: { In: [1, Infinity], NotIn: [1, Infinity], Exists: [0, 0], DoesNotExist: [0, 0] },
} satisfies Record<string, Record<string, [number, number]>>;

/** Selectors that are built from values. One that is parsed from text is checked like Java's. */
export function* invalidSelector({ labelTerms }: GoModuleWiring): Iterable<Fault> {
  for (const term of labelTerms) {
    if (term.origin === 'hasLabels') continue;
    const effect =
      term.origin === 'set' ? 'so the selector can match nothing' : 'so building the selector will fail';
    const parts = [
      ...(term.key ? [{ ...term.key, what: 'key', error: labelKeyError(term.key.text) }] : []),
      ...term.values.map((value) => ({ ...value, what: 'value', error: labelValueError(value.text) })),
    ];
    for (const { text, location, what, error } of parts)
      if (error)
        yield {
          severity: 'error',
          message: `${JSON.stringify(text)} is not a label ${what}, ${effect}. ${error.message}`,
          location,
        };
    const problem = operatorProblem(term);
    if (problem)
      yield {
        severity: 'error',
        message: `${problem[0]}, ${effect}. ${problem[1]}`,
        location: term.operator?.location,
      };
  }
}

function operatorProblem({
  origin,
  operator,
  valueCount,
}: LabelTerm): [fault: string, advice: string] | undefined {
  if (!operator || (origin !== 'requirement' && origin !== 'expression')) return undefined;
  const known = new Map<string, number[]>(Object.entries(arities[origin]));
  const [fewest, most] = known.get(operator.text) ?? [];
  if (fewest === undefined || most === undefined)
    return [
      `${JSON.stringify(operator.text)} is not a selector operator`,
      `Use one of: ${[...known.keys()].join(', ')}.`,
    ];
  if (valueCount === undefined || (valueCount >= fewest && valueCount <= most)) return undefined;
  const wanted = most === 0 ? 'none' : most === 1 ? 'exactly one' : 'at least one';
  return [
    `The operator "${operator.text}" has ${valueCount} value${valueCount === 1 ? '' : 's'}`,
    `Give it ${wanted}.`,
  ];
}
