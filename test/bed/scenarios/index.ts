export { scenarios, seeds } from './catalogue';
export { Observer } from './observer';
export { projectOf } from './project';
export type { Scenario, Variant } from './scenario';
export { Scene } from './scene';
export { Stage, type StageOptions } from './stage';
