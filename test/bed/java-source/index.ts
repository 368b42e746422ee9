export { JOSDK_4 } from '../../../dev/java';
export * from './examples';
export { ExampleProject } from './project';
export { allExamples, ruleTests } from './rule-tests';
export * from './snippets';
