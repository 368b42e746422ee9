import { oneOf, signature } from '../../model/signature';

export const signatures = [
  signature`Cannot add owner reference ${oneOf('from a cluster', 'between', 'to a')}`,
  signature`cluster-scoped resource must not have a namespace-scoped owner`,
  signature`cross-namespace owner references are disallowed`,
];
