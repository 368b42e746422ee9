import type { LogRuleFactory } from '../engine/log/rule';
import { statedRule } from '../engine/log/stated';

export const log: LogRuleFactory = statedRule('illegal-owner-reference', {
  pattern:
    /Cannot add owner reference (?:from a cluster|between|to a)|cluster-scoped resource must not have a namespace-scoped owner|cross-namespace owner references are disallowed/,
  message: () =>
    "A namespaced owner was set on an object that is cluster-scoped or in another namespace. Kubernetes forbids that, so the object is never written. Give it the owner's namespace, or drop the owner reference, map it by annotation and delete it in a finalizer.",
});
