import type { Requirement, Selector } from './types';

/** What a selector selects, as a noun phrase: `objects where label "app" is "web"`. */
export function describeSelector({ grammar, requirements }: Selector): string {
  if (requirements.length === 0) return 'every object';
  return `objects where ${requirements.map((each) => describeRequirement(each, grammar)).join(', and ')}`;
}

/** A label requirement as one would type it. */
export function formatRequirement({ key, operator, values }: Requirement): string {
  if (operator === 'exists') return key;
  if (operator === '!') return `!${key}`;
  if (operator === 'in' || operator === 'notin') return `${key} ${operator} (${values.join(',')})`;
  return `${key}${operator}${values[0]}`;
}

function describeRequirement({ key, operator, values }: Requirement, grammar: Selector['grammar']): string {
  const subject = `${grammar} "${key}"`;
  const shown = values.map((value) => (value ? `"${value}"` : 'empty'));
  switch (operator) {
    case 'exists':
      return `${subject} is set, to any value`;
    case '!':
      return `${subject} is absent`;
    case '=':
    case 'in':
      return `${subject} is ${shown.join(' or ')}`;
    case '!=':
    case 'notin': {
      const excluded = shown.length > 1 ? `neither ${shown.join(' nor ')}` : `not ${shown[0]}`;
      return grammar === 'label' ? `${subject} is absent or is ${excluded}` : `${subject} is ${excluded}`;
    }
    case '>':
    case '<':
      return `${subject} is a whole number ${operator === '>' ? 'above' : 'below'} ${values[0]}`;
  }
}
