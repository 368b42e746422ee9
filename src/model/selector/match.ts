import { labelInteger } from './label-syntax';
import type { Labels, Requirement, Selector } from './types';

export function matchesLabels(selector: Selector, labels: Labels = {}): boolean {
  return selector.requirements.every((requirement) => meets(requirement, labels));
}

export function unmetRequirements(selector: Selector, labels: Labels = {}): Requirement[] {
  return selector.requirements.filter((requirement) => !meets(requirement, labels));
}

function meets({ key, operator, values }: Requirement, labels: Labels): boolean {
  // "constructor" is a legal key, and every object inherits one.
  const value = Object.hasOwn(labels, key) ? labels[key] : undefined;
  if (value === undefined) return operator === '!' || operator === '!=' || operator === 'notin';
  switch (operator) {
    case 'exists':
      return true;
    case '!':
      return false;
    case '=':
    case 'in':
      return values.includes(value);
    case '!=':
    case 'notin':
      return !values.includes(value);
    case '>':
    case '<': {
      const actual = labelInteger(value);
      const bound = BigInt(values[0]!);
      return actual !== undefined && (operator === '>' ? actual > bound : actual < bound);
    }
  }
}
