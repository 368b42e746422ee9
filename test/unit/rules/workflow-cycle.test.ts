import { dependent, reconciler, ruleTests, workflow } from '../../bed/java-source';

const graph = (edges: Record<string, string>) =>
  reconciler({
    annotation: workflow(
      ...Object.entries(edges).map(
        ([name, on]) => `name = "${name}", type = Html.class, dependsOn = {${on}}`,
      ),
    ),
  }) + dependent();

ruleTests('workflow-cycle', {
  valid: { 'a diamond': graph({ a: '', b: '"a"', c: '"a"', d: '"b", "c"' }) },
  invalid: {
    'a dependency on itself': { code: graph({ a: '"«a»"' }), says: /^a depends on itself/ },
    'a cycle below a root': {
      code: graph({ root: '', a: '"root", "b"', b: '"c"', c: '"«a»"' }),
      says: /c → a → b → c form a cycle/,
    },
  },
});
