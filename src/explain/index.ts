export { type Evidence, type Explanation, isBroken, type Step } from './explanation';
export { explainReconcile, type ReconcileQuestion } from './reconcile';
export { parseReference, type Reference, resolveKind } from './references';
export { explainSecondary, type SecondaryQuestion } from './secondary';
