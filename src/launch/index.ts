export { type Exit, runCommand } from './command';
export { probeEnvironment } from './environment';
export { isUnder, newTag } from './tag';
