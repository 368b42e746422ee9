import { patternOf } from '../../model/signature';
import type { LogRuleFactory } from '../engine/log/rule';
import { statedRule } from '../engine/log/stated';
import { signatures } from './signatures';

export const log: LogRuleFactory = statedRule('illegal-owner-reference', {
  pattern: patternOf(signatures),
  message: () =>
    "A namespaced owner was set on an object that is cluster-scoped or in another namespace. Kubernetes forbids that, so the object is never written. Give it the owner's namespace, or drop the owner reference, map it by annotation and delete it in a finalizer.",
});
