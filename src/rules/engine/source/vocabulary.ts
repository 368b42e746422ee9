import type { FrameworkName } from '../../../model/wiring';

/** The words in which the frameworks differ, for the faults that they share. No rule decides by them. */
export interface Vocabulary {
  /** What a mapper gives for each primary. */
  id: string;
  /** Why `by` puts an owner reference on an object of this kind, as a sentence. */
  owning: (by: string, kind: string) => string;
  /** What follows when the reference is refused because of the child's scope, or because of its namespace. */
  refusal: Record<'scope' | 'namespace', string>;
  /** How to keep an object that its primary cannot own. */
  withoutOwner: string;
  /** How to give an object an owner reference that its mapper follows. */
  addOwner: string;
  /** How to make a mapper follow every owner, where one can be told not to. */
  followEveryOwner?: string;
}

export const vocabularies: Record<FrameworkName, Vocabulary> = {
  josdk: {
    id: 'id',
    owning: (by, kind) => `${by} is garbage-collected, so its ${kind} gets an owner reference.`,
    refusal: { scope: 'every reconcile will fail', namespace: 'the reconcile will fail' },
    withoutOwner: 'extend CRUDNoGCKubernetesDependentResource',
    addOwner: 'Add the owner reference, or map by annotation',
  },
  'controller-runtime': {
    id: 'request',
    owning: (by, kind) => `${by} gives this ${kind} an owner reference.`,
    refusal: {
      scope: 'the call will fail with "cluster-scoped resource must not have a namespace-scoped owner"',
      namespace: 'the call will fail with "cross-namespace owner references are disallowed"',
    },
    withoutOwner: 'track it with a label and delete it in a finalizer',
    addOwner: 'Call SetControllerReference before creating it',
    followEveryOwner: 'pass builder.MatchEveryOwner to Owns',
  },
};
