export { Diagnoser, type DiagnoserOptions } from './diagnoser';
