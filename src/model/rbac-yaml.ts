import { Document, visit } from 'yaml';
import type { Role } from './rbac';

/** Manifests for `kubectl apply`, which reads YAML 1.1: there a bare `on` or `no` is not a name. */
export function rolesAsYaml(roles: readonly Role[], name: string): string {
  return roles
    .map(({ kind, namespace, rules }) => {
      const manifest = {
        apiVersion: 'rbac.authorization.k8s.io/v1',
        kind,
        metadata: { name, namespace },
        rules,
      };
      const document = new Document(manifest, { version: '1.1', aliasDuplicateObjects: false });
      visit(document, {
        Seq(_, list, parents) {
          // The lists inside a rule, but not the list of rules.
          list.flow = parents.length > 3;
        },
      });
      return document.toString({ directives: false, flowCollectionPadding: false, lineWidth: 0 });
    })
    .join('---\n');
}
