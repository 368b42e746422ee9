export { Diagnoser, type DiagnoserOptions } from './diagnoser';
export { liveRules } from './rules';
