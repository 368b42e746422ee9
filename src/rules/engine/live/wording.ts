import { frameworkOf, frameworks } from '../../../model/frameworks';
import type { State } from '../../../protocol/state';

export { ownFrame } from '../../../model/operator/frames';
export { kindOf, nodesOf, subjectOf, subjectOfSource } from '../../../model/operator/topology';
export { listOf, quote, simpleName } from '../../../model/wording';

export function isJosdk(state: State): boolean {
  return frameworkOf(state) === frameworks.josdk;
}
