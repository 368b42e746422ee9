export { Diagnoser, type DiagnoserOptions } from './diagnoser';
export type { LiveCoverage } from './coverage';
