export { describeSelector, formatRequirement } from './describe';
export { matchesFields, parseFieldSelector } from './fields';
export { parseLabelSelector } from './labels';
export { labelKeyError, labelValueError } from './label-syntax';
export { matchesLabels, unmetRequirements } from './match';
export type { Labels, Operator, ParseResult, Requirement, Selector, SelectorError, Span } from './types';
