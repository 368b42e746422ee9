export { checkJvm, pidTarget, stopProbe } from './agent';
export { type Jvm, listOperatorJvms } from './processes';
