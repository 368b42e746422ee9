// Roles, bindings and markers, for the tests of what reads manifests.

export const marker = (groups: string, resources: string, verbs: string): string =>
  `// +kubebuilder:rbac:groups=${groups},resources=${resources},verbs=${verbs}\n`;

export const rule = (group: string, resources: string, verbs: string): string =>
  `- { apiGroups: ["${group}"], resources: [${resources}], verbs: [${verbs}] }\n`;

/** What the operator of `goProject` needs. */
export const WIDGETS = rule('example.test', 'widgets', 'get, list, watch');

export const role = (name: string, ...rules: string[]): string =>
  `---\napiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRole\nmetadata:\n  name: ${name}\nrules:\n${rules.join('')}`;

export const binding = (name: string, account = 'op'): string =>
  `---\nkind: ClusterRoleBinding\nroleRef: { kind: ClusterRole, name: ${name} }\nsubjects:\n- { kind: ServiceAccount, name: ${account} }\n`;

export const chart = (template: string): Record<string, string> => ({
  'chart/Chart.yaml': 'name: op\n',
  'chart/templates/rbac.yaml': template,
});
